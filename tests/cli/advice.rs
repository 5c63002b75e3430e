//! What an answer adds to the log, and what it leaves out, with the built-in entries.

use crate::harness::Sandbox;

const FRAME: &str = "Traceback (most recent call last):\n  File \"a.py\", line 9, in <module>\n";
const TIME_LIMIT: &str = "slurmstepd: error: *** JOB 4242 ON node01 CANCELLED AT \
                          2026-12-25T14:46:03 DUE TO TIME LIMIT ***";

fn assert_advice(log: &str, expected: &str) {
    let report = Sandbox::new().pipe("scan --json -", log).json();
    let action = report["findings"][0]["action"].to_string();
    assert!(action.contains(expected), "{log}\ngave {action}");
}

#[test]
fn the_advice_has_the_names_and_numbers_of_the_message() {
    assert_advice(&format!("{FRAME}KeyError: 'energy'"), "column 'energy'");
    assert_advice(TIME_LIMIT, "PYTHONUNBUFFERED");
}

#[test]
fn both_replies_say_how_far_the_job_had_got() {
    let log = format!(" 40%|##   | 400/1000 [59:50<1:29:45,  8.98s/it]{TIME_LIMIT}");
    for command in ["scan -", "scan --format markdown -"] {
        Sandbox::new()
            .pipe(command, log.as_str())
            .prints("Also in the log:")
            .prints("3:45:00")
            .never_says("no output here");
    }
}

#[test]
fn an_exception_gets_no_caveat_and_no_guesses() {
    let log = format!("ERROR: cannot open the session directory\n{FRAME}KeyError: 'energy'");
    Sandbox::new()
        .pipe("scan -", log.as_str())
        .never_says("No entry names")
        .never_says("Guesses");
}

#[test]
fn the_advice_says_what_is_wrong_with_a_path() {
    let missing = "FileNotFoundError: [Errno 2] No such file or directory: 'out/a.txt'";
    assert_advice(
        &format!("{FRAME}open(name, 'w')\n{missing}"),
        "mkdir -p out`",
    );
    assert_advice(
        &format!("{FRAME}open(name)\n{missing}"),
        "`ls -ld out/a.txt` in the folder of `a.py`",
    );
    assert_advice("[E::main_mem] fail to open file `~/a.fq'.", "$HOME");
}

#[test]
fn the_id_of_the_job_is_filled_in_only_if_there_is_one() {
    let sandbox = Sandbox::new();
    let aborted = "srun: forcing job termination\n";
    sandbox.write("slurm-77_3.out", aborted);
    sandbox.write("slurm-78.out", aborted);
    sandbox.run("scan slurm-77_3.out").prints("--jobs=77_3 ");
    sandbox
        .run("scan slurm-77_3.out slurm-78.out")
        .prints("--jobs=JOBID ");
    let step = "slurmstepd: error: *** STEP 4242.0 ON n1 CANCELLED AT 2026-12-25T14:46:03 ***";
    sandbox
        .pipe("scan --format markdown -", step)
        .prints("--jobs=4242 ")
        .never_says("JOBID");
    sandbox
        .pipe("scan -", TIME_LIMIT)
        .prints("stacks --job JOBID");
}

#[test]
fn ordinary_lines_before_a_cancellation_are_no_suspects() {
    let cancelled = "slurmstepd: error: *** JOB 1 ON n1 CANCELLED AT 2026-12-25T14:46:03 ***";
    let sandbox = Sandbox::new();
    sandbox
        .pipe("scan -", format!("Reading the mesh\n{cancelled}"))
        .never_says("Suspect");
    sandbox
        .pipe(
            "scan -",
            format!("solver: the mesh is corrupted\n{cancelled}"),
        )
        .prints("Suspect");
}

#[test]
fn only_the_last_report_of_nextflow_counts() {
    let report = |error: &str| {
        format!(
            "ERROR ~ Error executing process > 'A'\n\
             Caused by:\nProcess `A` terminated with an error exit status (1)\n\
             Command executed:\npython a.py\nCommand error:\n{error}\n"
        )
    };
    let first = report("python: can't open file 'a.py': [Errno 2] No such file or directory");
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.pipe("scan --json -", &first).ids()[0],
        "file-not-found"
    );
    let both = first + &report("no reads are left");
    assert_eq!(
        sandbox.pipe("scan --json -", both).ids(),
        ["nextflow-process-failed"]
    );
}

#[test]
fn the_long_text_of_an_exception_from_joblib_is_no_progress() {
    let listing = "    12     total = total + 1\n".repeat(60);
    let log = format!(
        "{FRAME}joblib.my_exceptions.JoblibValueError: JoblibValueError\n____\n\
         Multiprocessing exception:\n{listing}ValueError: no such parameter\n"
    );
    Sandbox::new()
        .pipe("scan -", log)
        .prints("| ValueError: no such")
        .never_says("went on after");
}

#[test]
fn the_frames_of_killed_ranks_are_not_where_the_job_ended() {
    let frames = "model  0000000000479E2B  sea_mp_wait_  53  sea.f90\n".repeat(20);
    let killed =
        format!("forrtl: error (78): process killed (SIGTERM)\nImage PC Routine\n{frames}");
    let log = format!("FATAL from PE 0: the grid is folded\n{}", killed.repeat(30));
    Sandbox::new()
        .pipe("scan -", log)
        .prints("the grid is folded")
        .never_says("Where in the code");
}

#[test]
fn a_line_with_long_paths_is_quoted_with_its_message_and_its_end() {
    let folder = "/project".repeat(40);
    let log = format!("{folder}/job.sh: line 54: 2449 Killed {folder}/solver --big\n");
    Sandbox::new()
        .pipe("scan -", log.as_str())
        .prints("/job.sh: line 54: 2449 Killed /project")
        .prints("/solver --big");
}
