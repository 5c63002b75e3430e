//! Reads the cases of `docs/context.md`, which are in `context_cases.toml`.
//!
//! They are scanned with the published pack, because its forms are what they test.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::case::Case;
use crate::input::Log;
use crate::pack::Pack;
use crate::scanner::Scanner;

/// The name gives a job's id, unless a message in the log does.
const LOG_NAME: &str = "slurm-12_3.out";

/// One case as the file has it. Only the tests read what it must give.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(test), expect(dead_code))]
struct WrittenContext {
    log: String,
    context: Vec<String>,
}

/// The cases, sorted by name, each with the report that this pack gives.
pub(super) fn all(pack: &Pack) -> Vec<Case> {
    let scanner = Scanner::new(pack.clone());
    let mut cases = Vec::new();
    for (name, case) in written() {
        let name = format!("context:{name}");
        let report = scanner.scan([Log::reader(LOG_NAME, case.log.as_bytes())]);
        cases.push(Case::sample(&name, LOG_NAME, &case.log, &report));
    }
    cases
}

fn written() -> BTreeMap<String, WrittenContext> {
    toml::from_str(include_str!("context_cases.toml")).expect("context_cases.toml is valid")
}

#[cfg(test)]
mod tests {
    use super::{LOG_NAME, Log, Pack, Scanner, written};
    use crate::pack::format::says::{self, Part};

    #[test]
    fn each_case_gives_what_it_states() {
        let scanner = Scanner::new(Pack::builtin());
        let mut wrong = Vec::new();
        for (name, case) in written() {
            let report = scanner.scan([Log::reader(LOG_NAME, case.log.as_bytes())]);
            let context = &report.context;
            let mut pairs = context.iter().zip(&case.context);
            if context.len() != case.context.len()
                || !pairs.all(|(sentence, start)| sentence.starts_with(start))
            {
                wrong.push(format!("{name}: {context:?}"));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }

    /// A misspelt name in a condition or a hole would keep a reading from ever applying.
    #[test]
    fn each_reading_applies_in_some_case() {
        let pack = Pack::builtin();
        let readings = pack.file.context.clone().unwrap().readings;
        let scanner = Scanner::new(pack);
        let mut said = Vec::new();
        for case in written().values() {
            let report = scanner.scan([Log::reader(LOG_NAME, case.log.as_bytes())]);
            said.extend(report.context);
            said.extend(report.findings.into_iter().map(|finding| finding.action));
        }
        for reading in readings {
            for template in [reading.says, reading.action] {
                let is_said = |text: &String| {
                    says::parts(&template).iter().all(|part| match part {
                        Part::Text(words) => text.contains(words),
                        Part::Capture { .. } => true,
                    })
                };
                assert!(said.iter().any(is_said), "{template}");
            }
        }
    }

    #[test]
    fn a_message_names_the_job_better_than_a_file_does() {
        let scanner = Scanner::new(Pack::builtin());
        let scan = |log: &str| scanner.scan([Log::reader(LOG_NAME, log.as_bytes())]);
        assert_eq!(scan(&written()["bar"].log).job_id.unwrap(), "7");
        let killed = scan("Killed\n");
        assert!(killed.findings[0].action.contains("`sacct -j 12_3 "));
    }
}
