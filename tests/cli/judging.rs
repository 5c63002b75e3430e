//! Which error ended the job, as a user of the built-in entries sees it.

use crate::harness::{Sandbox, files_below};

const NO_MODULE: &str =
    "Lmod has detected the following error: The following module(s) are unknown: \"viz\"\n";
const NO_GPU_MEMORY: &str = "RuntimeError: CUDA error: out of memory\n";

fn work() -> String {
    (1..60)
        .map(|step| format!("step {step}: residual 0.{step}\n"))
        .collect()
}

#[test]
fn a_survived_error_is_a_note_and_the_ending_is_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("job.out", format!("{NO_MODULE}{}done\n", work()));
    sandbox
        .run("scan --exit-code job.out")
        .exits(0)
        .prints("Errors that the job went on after:")
        .prints("| Lmod has detected")
        .prints("[module-not-found]")
        .never_says("[module-error]")
        .prints("| done");
    let report = sandbox.run("scan --json job.out").json();
    assert_eq!(report["verdict"], "no-match");
    assert_eq!(report["findings"][0]["survived"], true);
    assert_eq!(report["findings"][0]["role"], "notice");
}

#[test]
fn rows_of_named_results_are_progress_and_a_list_of_versions_is_not() {
    let sandbox = Sandbox::new();
    for (row, verdict) in [
        ("fold a: mse=0.25, r2=0.91\n", "no-match"),
        ("- numpy=1.26.4 scipy=1.11.4\n", "cause-found"),
    ] {
        sandbox.write("job.out", format!("{NO_GPU_MEMORY}{}", row.repeat(10)));
        let report = sandbox.run("scan --json job.out").json();
        assert_eq!(report["verdict"], verdict, "{row}");
    }
}

#[test]
fn facts_outrank_the_position_of_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("job.err", NO_GPU_MEMORY);
    assert_eq!(
        sandbox.run("scan --json job.err").json()["retry"],
        "more-gpu-memory"
    );
    for facts in ["--exit-status 0", "--state completed"] {
        let report = sandbox.run(&format!("scan --json {facts} job.err")).json();
        assert_eq!(report["verdict"], "no-match");
    }
    sandbox
        .run("scan --state TIMEOUT job.err")
        .prints("the job's state\n  | TIMEOUT")
        .prints("faultbook show slurm-time-limit");
}

#[test]
fn a_failed_status_is_a_finding_even_if_the_log_is_silent() {
    let sandbox = Sandbox::new();
    sandbox.write("job.out", "started\n");
    let run = sandbox.run("scan --json --exit-status 127 job.out");
    assert_eq!(run.ids(), ["job-exit-status"]);
}

#[test]
fn a_quoted_message_is_not_that_message() {
    let quotations = [
        "+ grep -c 'Segmentation fault' run.log",
        "    except MemoryError:",
        "echo \"No space left on device\"",
        "faultbook:   | Segmentation fault (core dumped)",
    ];
    for line in quotations {
        let report = Sandbox::new().pipe("scan --json -", line).json();
        assert_eq!(report["verdict"], "no-match", "{line}");
        assert_eq!(report["suspects"], serde_json::json!([]), "{line}");
    }
}

#[test]
fn a_failed_build_leads_the_program_that_it_did_not_make() {
    let log = format!(
        "solver.c:3:5: error: 'n' undeclared (first use in this function)\n{}\
         slurmstepd: error: execve(): ./solver: No such file or directory\n\
         srun: error: node01: task 0: Exited with exit code 2\n",
        work()
    );
    let run = Sandbox::new().pipe("scan --json -", &log);
    assert_eq!(run.ids()[..2], ["compiler-error", "slurm-execve-failed"]);
}

#[test]
fn a_failed_step_leads_the_input_that_it_did_not_write() {
    let traceback = "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n";
    let missing = "FileNotFoundError: [Errno 2] No such file or directory: 'grid.npy'\n";
    let cases = [
        (
            format!("job.sh: line 4: 4242 Killed    python grid.py\n{traceback}{missing}"),
            "killed-by-sigkill",
        ),
        (
            format!("{traceback}KeyError: 'size'\nsecond step\n{traceback}{missing}"),
            "python-exception",
        ),
        // This is one exception, which quotes another.
        (
            format!("{traceback}RuntimeError: the worker failed with:\n{missing}"),
            "file-not-found",
        ),
    ];
    for (log, lead) in cases {
        let run = Sandbox::new().pipe("scan --json -", &log);
        assert_eq!(run.ids()[0], lead, "{log}");
    }
}

#[test]
fn an_ignored_exception_does_not_hide_the_next_one() {
    let log = "Exception ignored in: <generator object rows at 0x7f4a75485cb0>\n\
               queue.Empty\n\
               Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n\
               \x20   import numpy\n\
               ModuleNotFoundError: No module named 'numpy'\n";
    let run = Sandbox::new().pipe("scan --json -", log);
    assert_eq!(run.ids()[0], "python-module-not-found");
}

#[test]
fn a_file_with_two_names_is_read_once() {
    let sandbox = Sandbox::new();
    sandbox.write("a.err", NO_GPU_MEMORY);
    let report = sandbox.run("scan --json a.err ./a.err").json();
    assert_eq!(report["findings"][0]["count"], 1);
}

#[test]
fn a_baseline_sets_aside_what_a_good_run_printed_and_shows_what_is_new() {
    let sandbox = Sandbox::new();
    let crash = "Segmentation fault (core dumped)\n";
    sandbox.write(
        "good.out",
        format!("Mon Jan 5 at 0x7f3a\nloss 0.5\n{crash}"),
    );
    sandbox.write(
        "bad.out",
        format!("Tue Feb 10 at 0x55be\nmesh is folded\nloss 1e-07\n{crash}"),
    );
    sandbox
        .run("scan --baseline good.out bad.out")
        .prints("No known failure matches.")
        .prints("did not print:\n  bad.out:2: mesh is folded\n\n")
        .prints("Errors that the good run also printed:");
    sandbox
        .run("scan --baseline gone.out bad.out")
        .exits(2)
        .complains("--baseline: cannot read gone.out");
}

#[test]
fn a_baseline_does_not_hide_a_failure_that_differs_only_in_its_number() {
    let sandbox = Sandbox::new();
    sandbox.rule(
        "failed",
        "symptom",
        "",
        "solver returned 3",
        "solver returned 3",
    );
    sandbox
        .write("good.out", "solver returned 0\n")
        .write("bad.out", "solver returned 3\n");
    let report = sandbox
        .run("scan --kb kb --json --baseline good.out bad.out")
        .json();
    assert_eq!(report["verdict"], "symptoms-only");
}

#[test]
fn a_centre_can_call_one_message_harmless_without_muting_the_entry() {
    let sandbox = Sandbox::new();
    let noise = "site-cleanup: No space left on device";
    sandbox.write("faultbook.toml", "builtin = true\n");
    sandbox.rule(
        "site-cleanup",
        "notice",
        "kind = \"harmless\"",
        noise,
        noise,
    );
    assert_eq!(
        sandbox.pipe("scan --kb kb --json -", noise).ids(),
        ["site-cleanup"]
    );
    let other = "cp: error writing 'a': No space left on device";
    assert_eq!(
        sandbox.pipe("scan --kb kb --json -", other).ids()[0],
        "disk-full"
    );
}

#[test]
fn a_reply_for_a_ticket_has_no_folder_or_fallout_and_asks_for_what_is_missing() {
    let sandbox = Sandbox::new();
    let log = "Killed\nsrun: error: node01: task 0: Exited with exit code 137\n";
    sandbox.write("tickets/42/job.err", log);
    sandbox
        .run("scan --format markdown tickets/42/job.err")
        .prints("`job.err:1`")
        .prints("please send:")
        .never_says("tickets")
        .never_says("Other symptoms");
}

#[test]
fn a_message_that_starts_like_a_mail_quote_can_be_matched() {
    let sandbox = Sandbox::new();
    let message = ">>>FATAL widget jammed";
    sandbox.rule("jam", "cause", "", message, message);
    assert_eq!(
        sandbox.pipe("scan --kb kb --json -", message).ids(),
        ["jam"]
    );
}

#[test]
fn no_successful_run_raises_an_alarm() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/healthy");
    let mut logs = files_below(&folder);
    logs.retain(|name| name.ends_with(".log"));
    assert!(!logs.is_empty());
    for name in logs {
        let log = std::fs::read(folder.join(&name)).unwrap();
        let report = Sandbox::new().pipe("scan --json -", log).json();
        assert_eq!(
            report["verdict"], "no-match",
            "{name}: {}",
            report["findings"][0]
        );
    }
}

#[test]
fn progress_module_notes_and_a_mails_prose_are_no_suspects() {
    let log = "Hello, I get an error and my job failed, can you help?\n\
        The following have been reloaded with a version change:\n\
        1) gcc/11 => gcc/12\n\
        step 20000 ok\n\
        Killed\n";
    let report = Sandbox::new().pipe("scan --json -", log).json();
    assert_eq!(report["verdict"], "symptoms-only");
    assert_eq!(report["suspects"], serde_json::json!([]));
}

#[test]
fn the_error_of_a_worker_leads_its_launchers_summary_and_a_requeue() {
    let exception =
        "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    g()\nKeyError: 3\n";
    let endings = [
        "torch.distributed.elastic.multiprocessing.errors.ChildFailedError:\n",
        "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-01-31T10:00:00 DUE TO JOB REQUEUE ***\n",
    ];
    for ending in endings {
        let report = Sandbox::new()
            .pipe("scan --json -", format!("{exception}{ending}"))
            .json();
        assert_eq!(
            report["findings"][0]["evidence"][0]["text"], "KeyError: 3",
            "{ending}"
        );
    }
}

#[test]
fn an_answer_does_not_repeat_its_quote_and_keeps_a_command_on_one_line() {
    let path = "/data/a-long-name-of-a-project/a-long-name-of-a-run/a-long-name-of-a-file.txt";
    let log =
        format!("reading it\nFileNotFoundError: [Errno 2] No such file or directory: '{path}'");
    Sandbox::new()
        .pipe("scan -", log)
        .prints(&format!("`namei -l {path}`"))
        .never_says("The path is")
        .never_says("reading it");
}

/// The id of the first finding, and the line that it cites first.
fn lead(log: &str) -> (String, u64) {
    let report = Sandbox::new().pipe("scan --json -", log).json();
    assert_ne!(report["verdict"], "no-match");
    let finding = &report["findings"][0];
    let id = finding["id"].as_str().unwrap().to_owned();
    (id, finding["evidence"][0]["line"].as_u64().unwrap())
}

#[test]
fn a_help_text_does_not_show_that_the_job_went_on() {
    let options = "  --steps N   how many steps\n".repeat(20);
    let log = format!("ERROR: give a mesh file\nUsage: solver [options] MESH\n{options}");
    assert_eq!(lead(&log), ("program-error-before-abort".to_owned(), 1));
}

#[test]
fn an_lsf_report_above_the_output_is_about_that_output() {
    for (reason, id) in [
        ("TERM_RUNLIMIT: job killed", "lsf-run-limit"),
        ("TERM_MEMLIMIT: job killed", "lsf-memory-limit"),
        ("TERM_OWNER: job killed by owner.", "lsf-job-terminated"),
    ] {
        let log = format!("{reason}\nThe output (if any) follows:\n{}", work());
        assert_eq!(lead(&log), (id.to_owned(), 1));
    }
}

#[test]
fn a_cancelled_step_leads_the_tasks_that_it_killed() {
    let log = "srun: forcing job termination\n\
        slurmstepd: error: *** STEP 42.0 ON node01 CANCELLED AT 2026-01-31T10:00:00 ***\n\
        srun: error: node01: task 0: Killed\n";
    assert_eq!(lead(log), ("slurm-step-cleanup".to_owned(), 2));
}

#[test]
fn only_the_exception_in_a_destructor_is_ignored() {
    let frames = "  File \"pool.py\", line 7, in close\n    wait()\n".repeat(5);
    let ignored = format!(
        "Exception ignored in: <function Pool.__del__ at 0x7f00>\n\
        Traceback (most recent call last):\n  File \"pool.py\", line 3, in __del__\n\
        {frames}AssertionError: the worker is gone\n"
    );
    let report = Sandbox::new().pipe("scan --json -", &ignored).json();
    assert_eq!(report["verdict"], "no-match");
    assert_eq!(report["findings"][0]["id"], "python-ignored-exception");

    let fatal = "KeyError: 'mesh'\n";
    assert_eq!(lead(&format!("{fatal}{ignored}")).1, 1);
    assert_eq!(lead(&format!("{ignored}{fatal}")).1, 15);
}

#[test]
fn warnings_and_counts_of_failures_are_no_suspects() {
    let log = "fit.py:9: RuntimeWarning: invalid value encountered in divide\n\
        Failed overlaps = 12 0.5%\n";
    let report = Sandbox::new().pipe("scan --json -", log).json();
    assert_eq!(report["suspects"], serde_json::json!([]));
}

#[test]
fn a_failed_run_before_a_long_good_one_is_a_note() {
    let lsf_report = "Exited with exit code 1.\nResource usage summary:\n\
        The output (if any) is above this job summary.\n";
    let log = format!("{lsf_report}{}", work().repeat(4));
    let report = Sandbox::new().pipe("scan --json -", log).json();
    assert_eq!(report["verdict"], "no-match");
    assert_eq!(report["findings"][0]["survived"], true);
}

#[test]
fn a_death_is_a_failure_however_much_work_follows() {
    let log = format!("Fortran runtime error: End of file\n{}", work().repeat(9));
    assert_eq!(lead(&log), ("fortran-end-of-file".to_owned(), 1));
}

#[test]
fn a_program_that_ran_after_a_set_up_error_shows_that_the_job_went_on() {
    let error = "job.sh: line 4: conda: command not found\n";
    for (after, verdict) in [
        ("\nreal\t12m5.865s\nuser\t12m3.082s\n", "no-match"),
        ("fit.py:9: UserWarning: the grid is coarse\n", "no-match"),
        ("\nreal\t0m0.002s\nuser\t0m0.001s\n", "cause-found"),
    ] {
        let log = format!("{error}{after}");
        let report = Sandbox::new().pipe("scan --json -", log).json();
        assert_eq!(report["verdict"], verdict, "{after}");
    }
}

#[test]
fn the_summary_of_a_failed_job_does_not_show_that_it_went_on() {
    let usage = "Cores: 4\n".repeat(7);
    for summary in [
        format!("Job ID: 42\nState: FAILED (exit code 127)\n{usage}Memory Efficiency: 0%\n"),
        format!("Resource Usage on Monday\nExit Status: 127\n{usage}JobFS requested: 1GB\n"),
    ] {
        let log = format!("job.sh: line 9: solver: command not found\n{summary}");
        assert_eq!(lead(&log), ("command-not-found".to_owned(), 1));
    }
}

#[test]
fn the_error_of_a_command_leads_snakemakes_report_of_it() {
    for place in [
        "file \"/home/user/Snakefile\", line 4:",
        "line 4 of Snakefile:",
    ] {
        let log = format!(
            "align: error: the index is too old\nRuleException:\nCalledProcessError in {place}\n\
            Command 'align' returned non-zero exit status 1.\nError in rule align:\n"
        );
        assert_eq!(lead(&log), ("program-error-before-abort".to_owned(), 1));
    }
}

#[test]
fn an_old_build_error_explains_a_missing_program_but_no_missing_data() {
    let work = "ld: cannot find -lwidget\n".to_owned() + &"step 1 done\n".repeat(100);
    let missing = |path| format!("{work}job.sh: line 20: {path}: No such file or directory\n");
    assert_eq!(
        lead(&missing("./sim")),
        ("linker-library-not-found".to_owned(), 1)
    );
    assert_eq!(
        lead(&missing("/data/summary.txt")),
        ("shell-path-not-found".to_owned(), 102)
    );
}
