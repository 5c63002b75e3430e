//! The third step of a scan. It answers: which of the messages ended the job?
//!
//! [`judge`] is a pure function of the pack, the [`Observations`] and the [`Facts`]. It reads no
//! file and runs no regex, so a test can build its input by hand. `docs/judging.md` specifies it.
//!
//! | File | Decides |
//! |---|---|
//! | `hit.rs` | Nothing. It has the terms that the others use |
//! | `selection.rs` | Which hits count |
//! | `standing.rs` | Which errors the job survived. A new rule about what followed goes here |
//! | `chains.rs` | Which hits are the fallout of an earlier step |
//! | `strength.rs` | Which hits say less than their priority suggests |
//! | `findings.rs` | Which rules fired, and with what evidence |
//! | `order.rs` | The order of the findings. A new ranking rule goes here |
//! | `verdict.rs` | How much was recognised |
//! | `mpi_ranks.rs` | Which MPI rank did not fail as the others did |
//! | `suspects.rs`, `endings.rs` | Which unexplained lines and which last lines are shown |
//! | `trace_sites.rs` | Where the stack trace that ended the job can be |

mod chains;
mod endings;
mod findings;
mod hit;
mod mpi_ranks;
mod order;
mod selection;
mod standing;
mod strength;
mod suspects;
#[cfg(test)]
mod tests;
mod trace_sites;
pub(crate) mod verdict;

pub(crate) use self::trace_sites::{SiteKind, TraceSite};
use crate::facts::Facts;
use crate::observe::{Observations, SignatureId};
use crate::pack::Pack;
use crate::report::{Finding, Report, Retry};

/// The judge's report, with what the next step needs to add to it.
pub(crate) struct Judgement {
    pub(crate) report: Report,
    /// For each finding, the signature behind each item of its evidence.
    pub(crate) signatures: Vec<Vec<SignatureId>>,
    /// The first suspect, normalised and without its prefixes.
    pub(crate) first_suspect: Option<String>,
    /// Where to look for the stack trace that ended the job, best first.
    pub(crate) trace_sites: Vec<TraceSite>,
    /// The end of the job's other log, which can show the progress that the lead's log lacks.
    pub(crate) other_log: Option<TraceSite>,
}

/// Judges what was observed with this pack. The facts must be normalised.
pub(crate) fn judge(pack: &Pack, mut observations: Observations, facts: &Facts) -> Judgement {
    let logs = observations.logs;
    let hits = selection::judged_hits(pack, &mut observations.signatures, &logs, facts);
    let fired = order::best_first(findings::fired_rules(hits, observations.signatures));
    let odd_rank = mpi_ranks::odd_rank(&fired, observations.ranks_with_files);
    let trace_sites = trace_sites::choose(pack, &fired, observations.tail, &logs, facts);
    let other_log = trace_sites::other_log(&fired, observations.last_lines, &logs);
    #[cfg(feature = "cli")]
    let was_stopped = fired.first().is_some_and(|lead| {
        let hit = lead.first_hit();
        hit.is_witness() && hit.is(crate::pack::format::judging::MessageKind::Stop)
    });

    let mut findings: Vec<Finding> = Vec::new();
    let mut signatures = Vec::new();
    let mut positions = Vec::new();
    for fired in fired {
        positions.push(fired.first_hit().position);
        signatures.push(fired.cited.iter().map(|hit| hit.id).collect());
        findings.push(fired.finding);
    }
    let verdict = verdict::verdict(&findings);

    let rules = &pack.file.suspects;
    let mut suspects = suspects::choose(observations.suspects, rules, &findings, verdict, odd_rank);
    if let Some(lead) = positions.first()
        && pack.file.judging.is_some()
    {
        // A hint that leads is also a suspect, and its line is not shown twice.
        suspects
            .retain(|other| (other.position.file, other.position.line) != (lead.file, lead.line));
    }
    positions.extend(suspects.iter().map(|listed| listed.position));
    let cited_logs: Vec<usize> = positions.iter().map(|position| position.file).collect();
    let first_suspect = suspects.first().map(|listed| listed.content.clone());

    let mut files = observations.files;
    files.unreadable.sort();
    let mut skipped_rules = pack.skipped().to_vec();
    skipped_rules.extend(observations.broken_rules);

    let report = Report {
        #[cfg(feature = "cli")]
        stacks: None,
        #[cfg(feature = "cli")]
        was_stopped,
        verdict,
        findings,
        suspects: suspects.into_iter().map(|listed| listed.suspect).collect(),
        guesses: Vec::new(),
        odd_rank,
        location: None,
        where_command: None,
        context: Vec::new(),
        job_id: None,
        endings: endings::choose(&logs, &cited_logs),
        facts: facts.clone(),
        retry: Retry::Unknown,
        avoid_hosts: Vec::new(),
        who: Vec::new(),
        fingerprint: None,
        baseline: None,
        #[cfg(feature = "cli")]
        slurm: None,
        files,
        skipped_rules,
        pack_version: pack.version().to_owned(),
    };
    Judgement {
        report,
        signatures,
        first_suspect,
        trace_sites,
        other_log,
    }
}
