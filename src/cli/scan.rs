//! `faultbook scan`: diagnoses one job.

use std::io;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::options::{PackOption, warn_of_skipped};
use super::outcome::Outcome;
use super::output::{cannot_read, counted, print, tell, warn};
use super::progress;
use super::reply_options::ReplyOptions;
use super::threads::{ThreadsOption, fitted_scanner};
use crate::facts::Facts;
use crate::input::Log;
use crate::observe::Baseline;
use crate::reply;
use crate::report::{Files, Verdict};
use crate::scanner::Scanner;
use crate::slurm::{JobId, SlurmJob, default_output};
use crate::stacks::with_stacks;
use crate::terminal::one_line;

/// The arguments of `faultbook scan`.
#[derive(Args)]
pub(super) struct ScanCommand {
    /// The job's logs: files, folders, archives, mails, or - for standard input
    #[arg(value_name = "PATH", required_unless_present = "job")]
    paths: Vec<PathBuf>,
    /// Explain this Slurm job or array from its record, script and output, as in 1234 or 1234_7
    /// [default: your last failed job]
    #[arg(long, value_name = "ID")]
    job: Option<Option<JobId>>,
    /// How long to wait for each of Slurm's commands
    #[arg(long, value_name = "SECONDS", default_value_t = 15, requires = "job")]
    slurm_timeout: u32,
    /// The job's exit status, if you know it
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    exit_status: Option<i64>,
    /// The scheduler's state for the job, such as TIMEOUT or COMPLETED
    #[arg(long, value_name = "STATE")]
    state: Option<String>,
    /// A log or folder of a run that went well: set aside what it also printed, and show what is new
    #[arg(long, value_name = "PATH")]
    baseline: Vec<PathBuf>,
    #[command(flatten)]
    reply: ReplyOptions,
    /// Exit with 1 when a cause or a symptom is found
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    pack: PackOption,
    #[command(flatten)]
    threads: ThreadsOption,
}

impl ScanCommand {
    pub(super) fn run(self) -> Result<Outcome> {
        let scanner = fitted_scanner(self.pack.load_for_scanning()?).threads(self.threads.count());
        // The program ends after this. Freeing the pack would add a tenth to a short log's time.
        let scanner = ManuallyDrop::new(scanner);
        let mut logs = self.named_logs();
        let job = self.look_up_job(&scanner, &mut logs)?;
        let mut facts = job.as_ref().map_or_else(Facts::new, SlurmJob::facts);
        facts.exit_status = self.exit_status.or(facts.exit_status);
        facts.state = self.state.clone().or(facts.state);

        let baseline = self.read_baseline(&scanner)?;
        let mut report = with_stacks(logs, scanner.pack(), |logs| {
            progress::while_scanning(&scanner, || match &baseline {
                Some(baseline) => scanner.scan_against(logs, &facts, baseline),
                None => scanner.scan_with(logs, &facts),
            })
        });
        if let Some(job) = job {
            job.complete(&mut report, scanner.pack());
        }
        self.reply.redact(&mut report, scanner.pack());
        warn_of_skipped(&report.skipped_rules);
        // A job that never started has no logs, and its facts are all that there is to judge.
        if report.slurm.is_none() || !self.paths.is_empty() || !report.files.unreadable.is_empty() {
            check_files_were_read(&report.files)?;
        }
        print(&self.reply.render(&report)?)?;

        if self.exit_code && report.verdict != Verdict::NoMatch {
            return Ok(Outcome::Failed);
        }
        Ok(Outcome::Done)
    }

    /// Asks Slurm about the job, if the arguments name one, and adds the job's logs to `logs`.
    ///
    /// If Slurm gives no answer, that is only a warning as long as there is a log to scan.
    fn look_up_job(&self, scanner: &Scanner, logs: &mut Vec<Log>) -> Result<Option<SlurmJob>> {
        let Some(id) = &self.job else {
            return Ok(None);
        };
        let timeout = Duration::from_secs(self.slurm_timeout.into());
        match SlurmJob::look_up(id.as_ref(), scanner, timeout) {
            Ok(job) => {
                for remark in &job.remarks {
                    tell(format!("faultbook: {}", one_line(remark)));
                }
                logs.extend(job.logs(scanner.pack()));
                Ok(Some(job))
            }
            Err(error) => {
                logs.extend(id.as_ref().and_then(default_output).map(Log::path));
                if logs.is_empty() {
                    bail!("{error:#}\nName the job's output file in place of --job.");
                }
                warn(format!("only the logs are scanned: {error:#}"));
                Ok(None)
            }
        }
    }

    /// Returns the logs that the arguments name. Standard input comes last, and only once.
    fn named_logs(&self) -> Vec<Log<'static>> {
        let mut logs = Vec::new();
        let mut wants_standard_input = false;
        for path in &self.paths {
            if path.as_os_str() == "-" {
                wants_standard_input = true;
            } else {
                logs.push(Log::path(path));
            }
        }
        if wants_standard_input {
            logs.push(Log::reader("-", io::stdin()));
        }
        logs
    }

    /// Reads the logs of the good run, if the arguments name one.
    fn read_baseline(&self, scanner: &Scanner) -> Result<Option<Baseline>> {
        if self.baseline.is_empty() {
            return Ok(None);
        }
        let logs = self.baseline.iter().map(Log::path);
        let (baseline, files) = progress::while_scanning(scanner, || scanner.learn(logs));
        check_files_were_read(&files).context("--baseline")?;
        Ok(Some(baseline))
    }
}

/// Warns of each unreadable file. Fails if no file was read, as a verdict would be about nothing.
fn check_files_were_read(files: &Files) -> Result<()> {
    let mut problems: Vec<String> = files.unreadable.iter().map(cannot_read).collect();
    // When nothing was read, the last problem is given as the error and not as a warning.
    let last_problem = if files.scanned == 0 {
        problems.pop()
    } else {
        None
    };
    for problem in problems {
        warn(problem);
    }
    if let Some(problem) = last_problem {
        bail!(problem);
    }
    if files.scanned == 0 {
        let mut message = "found no log to scan".to_owned();
        if let Some(names) = reply::files::skipped(files, one_line) {
            let others = counted(files.skipped, "other file", "other files");
            message += &format!(", and skipped {others}: {names}");
        }
        bail!(message);
    }
    Ok(())
}
