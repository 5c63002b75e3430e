//! `faultbook sweep`: diagnoses many jobs.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;

use super::lines::open_lines;
use super::options::{PackOption, warn_of_skipped};
use super::outcome::Outcome;
use super::output::{counted, print_line, warn};
use super::progress;
use super::threads::{ThreadsOption, fitted_scanner};
use crate::slurm::span::JobSpan;
use crate::sweep;
use crate::sweep::jobs::{self, Shard, SweptJob};
use crate::terminal::printable_json;

const WHAT_IS_A_JOB: &str = "\
Under a folder, each subfolder is one job. So is each file, together with those that differ from \
it only in the ending: x.out and x.err, or x.o123 and x.e123.

To read the results: faultbook sweep logs | faultbook summary -";

/// The arguments of `faultbook sweep`.
#[derive(Args)]
#[command(after_help = WHAT_IS_A_JOB)]
pub(super) struct SweepCommand {
    /// Folders of jobs, or jobs' files
    #[arg(value_name = "PATH", required_unless_present_any = ["list", "since"])]
    paths: Vec<PathBuf>,
    /// A file, or - for standard input, with a job on each line: its paths, separated by tabs
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// Take the jobs from Slurm's accounting that ended since this time, as in 2026-11-23 or
    /// now-7days
    #[arg(long, value_name = "TIME", conflicts_with_all = ["paths", "list"])]
    since: Option<String>,
    /// The end of that span
    #[arg(long, value_name = "TIME", default_value = "now", requires = "since")]
    until: String,
    /// Keep to these users, separated by commas
    #[arg(long, value_name = "NAMES", requires = "since")]
    user: Option<String>,
    /// Keep to these partitions, separated by commas
    #[arg(long, value_name = "NAMES", requires = "since")]
    partition: Option<String>,
    /// How long to wait for sacct
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = 600,
        requires = "since"
    )]
    slurm_timeout: u32,
    /// Do only part I of N, counting from 0
    #[arg(long, value_name = "I/N", default_value = "0/1")]
    shard: Shard,
    #[command(flatten)]
    pack: PackOption,
    #[command(flatten)]
    threads: ThreadsOption,
}

impl SweepCommand {
    pub(super) fn run(self) -> Result<Outcome> {
        let mut listed_jobs = None;
        if let Some(list) = &self.list {
            let name = list.display().to_string();
            listed_jobs = Some(jobs::listed(open_lines(list)?, name, self.shard));
        }
        let jobs = jobs::under(&self.paths, self.shard)?
            .chain(listed_jobs.into_iter().flatten())
            .chain(self.accounted_jobs()?.into_iter().map(Ok));
        let scanner = fitted_scanner(self.pack.load_for_scanning()?);
        warn_of_skipped(scanner.pack().skipped());

        let mut incomplete_jobs = 0;
        // On a terminal, the printed lines themselves show the progress.
        let wants_progress = !io::stdout().is_terminal();
        progress::while_scanning_if(wants_progress, &scanner, || {
            sweep::run(&scanner, self.threads.count(), jobs, |record| {
                if !record.report.files.unreadable.is_empty() {
                    incomplete_jobs += 1;
                }
                print_line(&printable_json(&serde_json::to_string(&record)?))
            })
        })?;
        if incomplete_jobs > 0 {
            let jobs_have = counted(incomplete_jobs, "job has", "jobs have");
            warn(format!(
                "{jobs_have} files that could not be read; see files.unreadable"
            ));
        }
        Ok(Outcome::Done)
    }

    /// Returns the jobs from Slurm's accounting, if the arguments name a span of time.
    fn accounted_jobs(&self) -> Result<Vec<SweptJob>> {
        let Some(since) = &self.since else {
            return Ok(Vec::new());
        };
        let span = JobSpan {
            since: since.clone(),
            until: self.until.clone(),
            users: self.user.clone(),
            partitions: self.partition.clone(),
        };
        let timeout = Duration::from_secs(self.slurm_timeout.into());
        let jobs = jobs::accounted(&span, timeout, self.shard)?;
        if jobs.is_empty() {
            warn("found no job that ended in this span");
        }
        Ok(jobs)
    }
}
