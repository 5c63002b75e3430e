//! `faultbook scan --redact`.

use crate::harness::Sandbox;

#[test]
fn no_form_of_the_answer_names_a_user_a_folder_or_a_host() {
    let sandbox = Sandbox::new();
    let line =
        "[alder:4242] widget /gpfs/secretproject/someone/in.dat jammed on birch07 (198.51.100.7)";
    let signature = "priority = 'generic'\n[[signatures]]\n\
        match = 'widget {path} jammed on {peer}'\nsays = 'See {path} on {peer}.'";
    sandbox.entry(
        "widget",
        "cause",
        signature,
        &format!("```log\n{line}\n```"),
    );
    sandbox.write(
        "home/someone/job.log",
        format!("ERROR: cannot reach alder for user someone\n{line}\n"),
    );
    let log = sandbox.path("home/someone/job.log");
    for format in ["text", "markdown", "json"] {
        let scan = format!("scan --kb kb --format {format} {}", log.display());
        sandbox
            .run(&scan)
            .exits(0)
            .prints("secretproject")
            .prints("birch07");
        let run = sandbox
            .run(&format!("{scan} --redact"))
            .exits(0)
            .prints("in.dat jammed on host")
            .prints("cannot reach");
        ["alder", "birch07", "someone", "secretproject", "198.51"]
            .into_iter()
            .fold(run, |run, name| run.never_says(name));
    }
}

#[test]
fn an_action_that_names_a_folder_from_the_trace_is_masked() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "python.log",
        "Traceback (most recent call last):\n\
         \x20 File \"/home/someone/model/fit.py\", line 5, in <module>\n\
         \x20   from .tables import load\n\
         ImportError: attempted relative import with no known parent package\n",
    );
    let report = sandbox.run("scan --json python.log").json();
    assert!(
        report["findings"][0]["action"]
            .to_string()
            .contains("someone")
    );
    for format in ["text", "markdown", "json"] {
        sandbox
            .run(&format!("scan --redact --format {format} python.log"))
            .exits(0)
            .never_says("someone");
    }
}

#[test]
fn the_frame_and_the_command_are_shown_and_masked() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "python.log",
        "Traceback (most recent call last):\n\
         \x20 File \"/home/someone/fit.py\", line 5, in <module>\n\
         \x20   rows = load(\"/home/someone/in.csv\") / n\n\
         ZeroDivisionError: division by zero\n",
    );
    sandbox.write(
        "native.log",
        "[n1:7] Signal: Segmentation fault (11)\n[n1:7] [ 0] /home/someone/app(+0x11a8)[0x55d42fa531a8]\n",
    );
    for format in ["text", "markdown", "json"] {
        for (log, shown) in [("python.log", "in.csv"), ("native.log", "app 0x11a8")] {
            let scan = format!("scan --format {format} {log}");
            sandbox.run(&scan).exits(0).prints(shown).prints("someone");
            let masked = sandbox.run(&format!("{scan} --redact"));
            masked.exits(0).prints(shown).never_says("someone");
        }
    }
    let reply = sandbox.run("scan --format markdown python.log");
    reply.prints("**Where in the code:** At `fit.py:5`, in `<module>`.");
}
