//! Dumps in each debugger's format, from the reading of their lines to the report.

use std::io::{self, Read};
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::analysis::entry;
use super::with_stacks;
use crate::facts::Facts;
use crate::input::Log;
use crate::pack::Pack;
use crate::scanner::Scanner;

static SCANNER: LazyLock<Scanner> = LazyLock::new(|| Scanner::new(Pack::builtin()));

const ALLREDUCE: &str = "sched_yield opal_progress PMPI_Allreduce sum_energy main";
const FINALIZE: &str = "usleep ompi_mpi_finalize shut_down main";
const LOCK: &str = "flock lock_restart_file main";
const TIME_LIMIT: &str =
    "slurmstepd: error: *** JOB 7 ON node01 CANCELLED AT 2026-01-05T10:00:00 DUE TO TIME LIMIT ***";

/// What `eu-stack -p` prints for a process with one thread. `functions` are innermost first.
fn eu_stack(pid: usize, functions: &str) -> String {
    let mut text = format!("PID {pid} - process\nTID {pid}:\n");
    for (index, function) in functions.split(' ').enumerate() {
        text += &format!("#{index:<2} 0x{:016x} {function}\n", pid << 12);
    }
    text
}

/// What `py-spy dump` prints. `frames` are separated by commas.
fn py_spy(pid: usize, state: &str, frames: &str) -> String {
    format!(
        "Process {pid}: python train.py\nPython v3.11.2 (/usr/bin/python3.11)\n\n\
         Thread {pid} ({state}): \"MainThread\"\n    {}\n",
        frames.replace(", ", "\n    ")
    )
}

/// What faulthandler prints for a process whose main thread is in `function`.
fn faulthandler(function: &str, line: u32) -> String {
    format!(
        "Thread 0x00007f0000000002 (most recent call first):\n  \
         File \"/usr/lib/python3.11/threading.py\", line 320 in wait\n\n\
         Current thread 0x00007f0000000001 (most recent call first):\n  \
         File \"/work/train.py\", line {line} in {function}\n  \
         File \"/work/train.py\", line 90 in <module>\n"
    )
}

/// The files of one sample, with one stack for each rank.
fn sample(folder: &str, stacks: &[&str]) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for (rank, functions) in stacks.iter().enumerate() {
        files.push((
            format!("{folder}/rank-{rank}.txt"),
            eu_stack(100 + rank, functions),
        ));
    }
    files
}

fn ranked(dumps: &[String]) -> Vec<(String, String)> {
    let numbered = dumps.iter().enumerate();
    numbered
        .map(|(rank, dump)| (format!("rank-{rank}.txt"), dump.clone()))
        .collect()
}

fn scan_with(files: &[(String, String)], facts: &Facts) -> Value {
    let logs = files
        .iter()
        .map(|(name, text)| Log::reader(name, text.as_bytes()));
    let report = with_stacks(logs.collect(), SCANNER.pack(), |logs| {
        SCANNER.scan_with(logs, facts)
    });
    serde_json::to_value(report).unwrap()
}

fn scan(files: &[(String, String)]) -> Value {
    scan_with(files, &Facts::new())
}

fn scan_log(text: &str) -> Value {
    scan(&[("job.out".to_owned(), text.to_owned())])
}

fn scan_twice(first: &[&str], second: &[&str]) -> Value {
    scan(&[sample("run", first), sample("run.later", second)].concat())
}

fn clauses(report: &Value) -> Vec<&str> {
    let groups = report["stacks"].as_array().expect("the report has stacks");
    groups
        .iter()
        .map(|group| group["says"].as_str().unwrap())
        .collect()
}

fn lead(report: &Value) -> &Value {
    &report["findings"][0]["id"]
}

fn has_remark(report: &Value, remark: &str) -> bool {
    report["stack_remarks"]
        .as_array()
        .unwrap()
        .contains(&json!(remark))
}

/// The dumps of three ranks in one text, each line with the label that `label` gives.
fn labelled(label: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for (rank, function) in ["step", "load", "step"].into_iter().enumerate() {
        for line in faulthandler(function, 7).lines() {
            text += &format!("{}{line}\n", label(rank));
        }
    }
    text
}

#[test]
fn every_entry_that_stacks_can_name_exists() {
    use entry::{DEADLOCK, DIFFERENT_CALLS, INPUT, LATE_RANK, SAME_CALL, SLOW};
    for id in [DEADLOCK, DIFFERENT_CALLS, INPUT, LATE_RANK, SAME_CALL, SLOW] {
        assert!(SCANNER.pack().rule(id).is_some(), "{id}");
    }
}

#[test]
fn ranks_are_grouped_whatever_their_frames_inside_mpi() {
    let deeper = "poll ompi_request_default_wait PMPI_Allreduce sum_energy main";
    let stacks = [ALLREDUCE, deeper, ALLREDUCE, LOCK, deeper];
    let report = scan_twice(&stacks, &[deeper, ALLREDUCE, deeper, LOCK, deeper]);
    assert_eq!(
        clauses(&report),
        [
            "ranks 0-2,4 wait in MPI_Allreduce (from sum_energy)",
            "rank 3 is in lock_restart_file, likely waiting for a file lock",
        ]
    );
    assert_eq!(report["stacks"][0]["ranks"], "0-2,4");
    assert_eq!(report["stacks"][0]["call"], "MPI_Allreduce");
    let own_frame = json!({"function": "lock_restart_file", "own": true});
    assert_eq!(report["stacks"][1]["frames"][1], own_frame);
    assert_eq!(report["odd_rank"], 3);
    assert_eq!(report["progress"], "stuck");
    assert_eq!(report["verdict"], "cause-found");
    assert_eq!(lead(&report), entry::LATE_RANK);
    assert_eq!(report["findings"][0]["evidence"][0]["line"], 4);
}

#[test]
fn each_pattern_has_its_entry_and_its_odd_rank() {
    let send = "PMPI_Send pmpi_send_ __halo_MOD_swap MAIN__ main";
    let receive = "PMPI_Recv take main";
    let cases: [(&[&str], &str, Option<u32>); 8] = [
        (
            &[ALLREDUCE, FINALIZE, ALLREDUCE],
            entry::DIFFERENT_CALLS,
            Some(1),
        ),
        (
            &[ALLREDUCE, "PMPI_Bcast share main"],
            entry::DIFFERENT_CALLS,
            None,
        ),
        (&[send, send, send], entry::DEADLOCK, None),
        (&[FINALIZE, receive], entry::DEADLOCK, Some(0)),
        (&[ALLREDUCE, ALLREDUCE], entry::SAME_CALL, None),
        (
            &["read __isoc99_scanf ask main", ALLREDUCE],
            entry::INPUT,
            Some(0),
        ),
        (
            &[ALLREDUCE, receive, LOCK, receive, ALLREDUCE],
            entry::LATE_RANK,
            Some(2),
        ),
        (&[LOCK, ALLREDUCE, LOCK, ALLREDUCE], entry::LATE_RANK, None),
    ];
    for (stacks, id, odd_rank) in cases {
        let report = scan_twice(stacks, stacks);
        assert_eq!(lead(&report), id, "{stacks:?}");
        assert_eq!(report["odd_rank"], json!(odd_rank), "{stacks:?}");
    }
}

#[test]
fn an_mpi_call_has_one_name_in_every_language() {
    for name in [
        "MPI_Waitall",
        "pmpi_waitall_",
        "mpi_waitall_f08_",
        "ompi_waitall_f",
    ] {
        let stack = format!("sched_yield {name} __halo_MOD_swap MAIN__");
        let report = scan(&sample("run", &[&stack, &stack]));
        assert_eq!(
            clauses(&report),
            ["ranks 0-1 wait in MPI_Waitall (from halo::swap)"]
        );
    }
    let report = scan(&sample("run", &["mpi_setup_ MAIN__"]));
    assert_eq!(clauses(&report), ["rank 0 is in mpi_setup_"]);
}

#[test]
fn a_program_without_symbols_is_not_placed_in_its_start_up_code() {
    let stacks = [
        "PMPI_Barrier  __libc_start_main _start",
        " __libc_start_main _start",
    ];
    let report = scan(&sample("run", &stacks));
    assert_eq!(
        clauses(&report),
        [
            "rank 0 waits in MPI_Barrier",
            "rank 1 is in code that the dump does not name"
        ]
    );
}

#[test]
fn a_job_that_moves_is_not_stuck() {
    let report = scan_twice(&["pack main", ALLREDUCE], &["write_index main", ALLREDUCE]);
    assert_eq!(report["progress"], "moving");
    assert_eq!(report["verdict"], "no-match");
    assert_eq!(report["odd_rank"], Value::Null);
    assert_eq!(lead(&report), entry::SLOW);
    assert!(!report.to_string().contains("stuck"));

    let report = scan_twice(&[ALLREDUCE, "pack main"], &["pack main", ALLREDUCE]);
    assert_eq!(report["progress"], "moving");
    assert_eq!(report["findings"], json!([]));
}

#[test]
fn ranks_that_may_be_at_work_give_no_cause() {
    let busy = ["pack main", ALLREDUCE];
    let polling = ["PMPI_Test poll_halo main", LOCK];
    for report in [
        scan(&sample("run", &busy)),
        scan_twice(&busy, &busy),
        scan(&sample("run", &[ALLREDUCE, ALLREDUCE])),
    ] {
        assert_eq!(report["progress"], "unknown");
        assert_eq!(report["verdict"], "symptoms-only");
    }
    let report = scan_twice(&polling, &["is_late poll_halo main", LOCK]);
    assert_eq!(report["progress"], "unknown");
    let report = scan_twice(&["pack main"; 3], &["pack main"; 3]);
    assert_eq!(report["verdict"], "no-match");
}

#[test]
fn dumps_of_another_run_are_not_a_second_sample() {
    let mut files = sample("a", &[ALLREDUCE, LOCK]);
    files.push(("b/rank-1.txt".to_owned(), eu_stack(999, "pack main")));
    let report = scan(&files);
    assert_eq!(report["progress"], "unknown");
    assert_eq!(report["odd_rank"], 1);
}

#[test]
fn a_rank_without_a_stack_is_named() {
    let cases = [
        (
            "eu-stack: dwfl_linux_proc_report pid 9: No such file or directory",
            Some(1),
        ),
        (
            "faultbook: the process is blocked in the kernel (wchan: 0)",
            Some(1),
        ),
        ("ptrace: Operation not permitted.", None),
    ];
    for (text, odd_rank) in cases {
        let mut files = sample("run", &[ALLREDUCE; 3]);
        files[1].1 = format!("{text}\n");
        let report = scan(&files);
        assert_eq!(report["missing_ranks"], "1", "{text}");
        assert_eq!(report["odd_rank"], json!(odd_rank), "{text}");
    }
    let mut files = [
        sample("run", &[ALLREDUCE; 2]),
        sample("run.later", &[ALLREDUCE; 2]),
    ]
    .concat();
    for index in [1, 3] {
        files[index].1 = cases[1].0.to_owned();
    }
    assert_eq!(scan(&files)["progress"], "unknown");
    assert_eq!(scan(&files)["verdict"], "symptoms-only");

    let heading = "=== rank 0 of 4 on node01, pid 100 ===\n";
    let report = scan_log(&(heading.to_owned() + &eu_stack(100, ALLREDUCE)));
    assert!(has_remark(&report, "There is no stack for ranks 1-3."));
    assert_eq!(report["findings"], json!([]));
}

#[test]
fn gdb_prints_the_main_thread_last() {
    let dump = "\
[New LWP 12]
[Thread debugging using libthread_db enabled]
26\t../sysdeps/unix/sysv/linux/read.c: No such file or directory.

Thread 2 (Thread 0x7f0000000002 (LWP 12) \"deck\"):
#0  0x00007f0000001000 in heartbeat (arg=0x0) at beat.cpp:3

Thread 1 (Thread 0x7f0000000001 (LWP 11) \"deck\"):
#0  __GI___libc_read (fd=0, buf=0x5500, nbytes=4096) at ../sysdeps/unix/sysv/linux/read.c:26
#1  0x00007f0000002000 in ?? () from /lib/x86_64-linux-gnu/libstdc++.so.6
#2  0x0000550000003000 in io::Deck<std::pair<int, int> >::load (this=0x7ff0,
    name=0x5501 \"a (b) at c:1\") at src/deck.cpp:7
#3  0x0000550000004000 in main () at src/main.cpp:11
[Inferior 1 (process 11) detached]
";
    for text in [
        dump.to_owned(),
        format!("\u{feff}{}", dump.replace('\n', "\r\n")),
    ] {
        let report = scan(&ranked(&[text]));
        let expected = "rank 0 is in io::Deck::load at deck.cpp:7, reading standard input";
        assert_eq!(clauses(&report), [expected]);
        assert_eq!(report["findings"].as_array().unwrap().len(), 1);
        assert_eq!(report["suspects"], json!([]));
    }
}

#[test]
fn eu_stack_gives_files_and_lines_below_its_frames() {
    let dump = "\
PID 11 - process
TID 11:
#0  0x00007f0000001000 - /opt/mpi/lib/libmpi.so.12
#1  0x00007f0000002000 PMPI_Barrier - /opt/mpi/lib/libmpi.so.12
#2  0x00007f0000003000 H5Fclose - /opt/hdf5/lib/libhdf5.so.310
#3  0x0000550000004000 save_ - /work/model
    /work/save.f90:88:17
";
    let report = scan(&ranked(&[dump.to_owned()]));
    assert_eq!(
        clauses(&report),
        ["rank 0 waits in MPI_Barrier at save.f90:88 (save_)"]
    );
}

#[test]
fn a_thread_that_waits_for_its_workers_shows_the_worker() {
    let worker = "TID 7:\n#0  0x00007f0000001000 pthread_mutex_lock\n\
                  #1  0x0000550000001000 add_row\n#2  0x00007f0000002000 start_thread\n";
    let late = eu_stack(6, "pthread_join assemble main") + worker;
    let report = scan(&ranked(&[eu_stack(5, ALLREDUCE), late]));
    assert_eq!(
        clauses(&report)[1],
        "rank 1 is in add_row, waiting for a lock or a condition"
    );
}

#[test]
fn py_spy_shows_calls_to_pytorch_and_with_native_to_mpi() {
    let torch = "barrier (torch/distributed/distributed_c10d.py:4159), \
                 wrapper (torch/distributed/c10d_logger.py:83), save (train.py:30)";
    let native = "PMPI_Bcast (libmpi.so.40), 0x7f00 (mpi4py/MPI.so), save (train.py:30)";
    let queue = "wait (threading.py:320), get (queue.py:171), next_batch (train.py:12)";
    for (frames, call) in [(torch, "torch.distributed.barrier"), (native, "MPI_Bcast")] {
        let report = scan(&ranked(&[
            py_spy(5, "active", frames),
            py_spy(6, "idle", queue),
        ]));
        assert_eq!(
            clauses(&report),
            [
                format!("rank 0 waits in {call} at train.py:30 (save)").as_str(),
                "rank 1 is in next_batch at train.py:12, waiting on a queue",
            ]
        );
        assert_eq!(report["odd_rank"], 1);
    }
}

#[test]
fn ddp_s_own_wait_in_the_backward_pass_is_a_collective_call() {
    let waits = "pthread_cond_wait (libc.so.6), \
                 c10d::Reducer::finalize_backward (libtorch_cpu.so), \
                 torch::autograd::Engine::thread_main (libtorch_cpu.so), \
                 Tensor.backward (torch/_tensor.py:623), step (train.py:33)";
    let report = scan(&ranked(&[
        py_spy(5, "idle", waits),
        py_spy(6, "idle", "clock_nanosleep (libc.so.6), save (train.py:23)"),
    ]));
    assert_eq!(
        clauses(&report)[0],
        "rank 0 waits in DDP's all-reduce of gradients at train.py:33 (step)"
    );
    assert_eq!(report["odd_rank"], 1);

    let finished = "barrier (torch/distributed/distributed_c10d.py:4159), main (train.py:54)";
    let report = scan(&ranked(&[
        py_spy(5, "idle", waits),
        py_spy(6, "idle", finished),
        py_spy(7, "idle", waits),
    ]));
    assert_eq!(lead(&report), entry::DIFFERENT_CALLS);
    let action = report["findings"][0]["action"].as_str().unwrap();
    assert!(action.contains("same number of batches"), "{action}");
}

#[test]
fn ranks_that_all_wait_for_their_gpus_are_not_called_stuck() {
    for (inner, call) in [
        ("cuCtxSynchronize_v2", "cuCtxSynchronize"),
        ("cudaStreamSynchronize_ptsz", "cudaStreamSynchronize"),
        ("poll cudaMemcpy", "cudaMemcpy"),
        (
            "pthread_cond_wait torch::autograd::ReadyQueue::pop()",
            "PyTorch's backward pass",
        ),
    ] {
        let stack = format!("{inner} step main");
        let report = scan_twice(&[&stack, &stack], &[&stack, &stack]);
        let expected = format!("ranks 0-1 wait in {call} (from step)");
        assert_eq!(clauses(&report), [expected]);
        assert_eq!(report["progress"], "unknown", "{call}");
        assert_eq!(report["verdict"], "no-match", "{call}");
    }
}

#[test]
fn a_rank_that_waits_for_its_gpu_is_late_and_not_in_a_deadlock() {
    let halo = "PMPI_Waitall exchange main";
    let stacks = [halo, "cudaDeviceSynchronize relax main", halo];
    let report = scan_twice(&stacks, &stacks);
    assert_eq!(lead(&report), entry::LATE_RANK);
    assert_eq!(report["odd_rank"], 1);
    assert_eq!(report["findings"][0]["role"], "symptom");
    let action = report["findings"][0]["action"].as_str().unwrap();
    assert!(action.contains("a kernel that does not end"), "{action}");
}

#[test]
fn the_one_rank_that_has_finished_its_kernels_is_not_blamed() {
    let kernel = "cudaDeviceSynchronize relax main";
    let stacks = [kernel, "PMPI_Waitall exchange main", kernel];
    let report = scan_twice(&stacks, &stacks);
    assert_eq!(report["odd_rank"], Value::Null);
    assert_eq!(report["progress"], "unknown");
    assert_eq!(report["verdict"], "no-match");
}

#[test]
fn a_launcher_s_labels_name_the_ranks() {
    for text in [
        labelled(|rank| format!("{rank:2}: ")),
        labelled(|rank| format!("[{rank}] ")),
        labelled(|rank| format!("[1,{rank}]<stderr>:")),
        labelled(|rank| format!("[rank{rank}]:")),
    ] {
        let report = scan_log(&text);
        let expected = [
            "ranks 0,2 are in step at train.py:7",
            "rank 1 is in load at train.py:7",
        ];
        assert_eq!(clauses(&report), expected, "{text}");
        assert_eq!(report["odd_rank"], 1);
    }
}

#[test]
fn mpirun_s_own_stack_traces_are_read() {
    let mut text = String::new();
    for (rank, function) in ["PMPI_Barrier", "sleep", "PMPI_Barrier"]
        .into_iter()
        .enumerate()
    {
        text += &format!(
            "STACK TRACE FOR PROC [[51,1],{rank}] (node01, PID 10{rank})\n\
             \tThread 1 (Thread 0x7f0000000001 (LWP 10{rank})):\n\
             \t#0  0x00007f0000001000 in {function} () from /lib64/lib.so\n\
             \t#1  0x0000000000401000 in main ()\n\n"
        );
    }
    assert_eq!(scan_log(&text)["odd_rank"], 1);
}

#[test]
fn dumps_without_ranks_are_grouped_by_process() {
    let report = scan_log(&[eu_stack(51, ALLREDUCE), eu_stack(52, LOCK)].concat());
    assert_eq!(report["stacks"][1]["processes"], "52");
    assert_eq!(report["odd_rank"], Value::Null);
}

#[test]
fn a_crash_and_an_old_dump_are_no_hang() {
    let dumps = labelled(|rank| format!("{rank}: "));
    let crash = format!("1: Fatal Python error: Segmentation fault\n{dumps}");
    let went_on = dumps + &"0: step 1 done\n".repeat(41);
    let core = eu_stack(5, ALLREDUCE).replace("process", "core");
    for text in [crash, went_on, core] {
        assert_eq!(scan_log(&text).get("stacks"), None, "{text}");
    }
}

#[test]
fn a_hang_leads_before_a_time_limit_but_not_before_an_error() {
    let beside = |log: &str| {
        let mut files = sample("run", &[ALLREDUCE, FINALIZE, ALLREDUCE]);
        files.push(("job.err".to_owned(), format!("{log}\n")));
        files
    };
    let report = scan(&beside(TIME_LIMIT));
    assert_eq!(lead(&report), entry::DIFFERENT_CALLS);
    assert_eq!(report["findings"][1]["id"], "slurm-time-limit");
    assert_eq!(report["retry"], "unknown");

    let report = scan(&beside("OSError: [Errno 28] No space left on device"));
    assert_eq!(lead(&report), "disk-full");
    assert_eq!(report["findings"][1]["id"], entry::DIFFERENT_CALLS);

    let report = scan_with(&beside("done"), &Facts::new().with_exit_status(0));
    assert_eq!(report["verdict"], "no-match");
}

/// A stream that gives at most so many bytes at a time, as a pipe does.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = buffer.len().min(self.1);
        self.0.read(&mut buffer[..count])
    }
}

#[test]
fn dumps_at_the_end_of_a_long_log_keep_their_line_numbers() {
    let text =
        format!("{}\n", "x".repeat(99)).repeat(12_000) + &labelled(|rank| format!("{rank}: "));
    for size in [4093, usize::MAX] {
        let log = Log::reader("-", Trickle(text.as_bytes(), size));
        let report = with_stacks(vec![log], SCANNER.pack(), |logs| SCANNER.scan(logs));
        assert_eq!(report.findings[0].evidence[0].line, 12_011);
    }
}

#[test]
fn many_ranks_in_one_file_give_a_short_answer() {
    let mut text = String::new();
    for rank in 0..4000 {
        let stack = match rank {
            3001 => LOCK.to_owned(),
            _ => format!("PMPI_Recv phase_{} main", rank % 10),
        };
        text += &format!("=== rank {rank} ===\n{}", eu_stack(rank + 1, &stack));
    }
    let report = scan_log(&text);
    assert_eq!(report["odd_rank"], 3001);
    assert_eq!(report["missing_ranks"], Value::Null);
    let says = report["findings"][0]["evidence"][0]["says"]
        .as_str()
        .unwrap();
    assert!(
        says.contains("rank 3001 is in lock_restart_file") && says.len() < 1500,
        "{says}"
    );
}

#[test]
fn damaged_dumps_never_panic() {
    let dumps = [
        eu_stack(5, ALLREDUCE),
        py_spy(
            6,
            "idle",
            "get (queue.py:1), é<(operator<< (x.py:99999999999)",
        ),
        faulthandler("load", 3),
        "=== rank 1 of 3 ===\n#0  0x0000000000000001 in mpi_ () at :0\n#1  ?? ()\n".to_owned(),
        "Thread 1 (LWP 99999999999):\n[Inferior 1 (process 4) detached]\n".to_owned(),
    ]
    .concat();
    let lines: Vec<String> = dumps.lines().map(str::to_owned).collect();
    let line = (prop::sample::select(lines), 1..200_usize);
    let line = line.prop_map(|(line, length)| line.chars().take(length).collect::<String>());
    TestRunner::new(crate::seeded::config(200))
        .run(&prop::collection::vec(line, 0..30), |lines| {
            let report = scan(&ranked(&[lines.join("\n"), eu_stack(9, ALLREDUCE)]));
            prop_assert!(report["verdict"].is_string());
            Ok(())
        })
        .unwrap();
}
