//! The checks that need the whole knowledge base: `references` between entries, and `samples`.

mod references;
mod samples;
mod sighting;

use crate::compiler::entry::problem::Problem;
use crate::conformance::Case;
use crate::project::Project;
use crate::scanner::Scanner;
use samples::Purpose;
pub(crate) use sighting::{SampleMatch, Sighting, Sightings};

/// The result of a check, with all that a site needs, so that the samples are scanned only once.
pub(crate) struct Checked {
    /// The problems, in the order of their files and lines.
    pub(crate) problems: Vec<Problem>,
    /// A scanner that holds the project's pack.
    pub(crate) scanner: Scanner,
    /// Every sample with its report, for the conformance file.
    pub(crate) samples: Vec<Case>,
    pub(crate) sightings: Sightings,
}

/// Returns every problem of a project, in the order of their files and lines.
pub(crate) fn check(project: &Project) -> Vec<Problem> {
    run_checks(project, Purpose::ProblemsOnly).problems
}

/// Checks a project, and keeps what is needed to build its site.
pub(crate) fn check_for_site(project: &Project) -> Checked {
    run_checks(project, Purpose::Site)
}

fn run_checks(project: &Project, purpose: Purpose) -> Checked {
    let scanner = Scanner::new(project.pack());
    let mut problems = project.problems.clone();
    references::check(&project.kb, &mut problems);
    let results = samples::check(&project.kb, &scanner, purpose);
    problems.extend(results.problems);
    problems.sort();
    Checked {
        problems,
        scanner,
        samples: results.cases,
        sightings: results.sightings,
    }
}
