//! Reads the cases of `docs/context.md`, which are in `context_cases/`.
//!
//! Each case has a `log` that is built from the emitters' formats, and its `context` has the start
//! of each sentence that the report must have. It may also have the start of the leading `action`,
//! and the text of the job's `other` log.
//!
//! They are scanned with the published pack, because its forms are what they test.

use std::collections::BTreeMap;

use include_dir::{Dir, File, include_dir};
use serde::Deserialize;

use super::case::Case;
use crate::input::Log;
use crate::pack::Pack;
use crate::report::Report;
use crate::scanner::Scanner;

/// The name gives a job's id, unless a message in the log does.
const LOG_NAME: &str = "slurm-12_3.out";
/// The name of a case's `other` log, unless it has an `other_name`.
const OTHER_NAME: &str = "logs/train.txt";

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/conformance/context_cases");

/// One case as the file has it. Only the tests read what it must give.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(test), expect(dead_code))]
struct WrittenContext {
    log: String,
    other: Option<String>,
    other_name: Option<String>,
    context: Vec<String>,
    action: Option<String>,
}

impl WrittenContext {
    /// The name and the text of each log.
    fn logs(&self) -> Vec<(&str, &str)> {
        let mut logs = vec![(LOG_NAME, self.log.as_str())];
        let other_name = self.other_name.as_deref().unwrap_or(OTHER_NAME);
        logs.extend(self.other.as_deref().map(|text| (other_name, text)));
        logs
    }

    fn scan(&self, scanner: &Scanner) -> Report {
        let mut logs = Vec::new();
        for (name, text) in self.logs() {
            logs.push(Log::reader(name, text.as_bytes()));
        }
        scanner.scan_case(logs)
    }
}

/// The cases, sorted by name, each with the report that this pack gives.
pub(super) fn all(pack: &Pack) -> Vec<Case> {
    let scanner = Scanner::new(pack.clone());
    let mut cases = Vec::new();
    for (name, case) in written() {
        let name = format!("context:{name}");
        let report = case.scan(&scanner);
        cases.push(Case::with_logs(&name, &case.logs(), &report));
    }
    cases
}

fn written() -> BTreeMap<String, WrittenContext> {
    // As one text, two cases with the same name are an error.
    let text: String = FILES.files().filter_map(File::contents_utf8).collect();
    toml::from_str(&text).expect("the files in context_cases/ are valid")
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
            let report = case.scan(&scanner);
            let context = &report.context;
            let mut pairs = context.iter().zip(&case.context);
            if context.len() != case.context.len()
                || !pairs.all(|(sentence, start)| sentence.starts_with(start))
            {
                wrong.push(format!("{name}: {context:?}"));
            }
            if let Some(start) = &case.action
                && !report.findings[0].action.starts_with(start)
            {
                wrong.push(format!("{name}: {}", report.findings[0].action));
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
            let report = case.scan(&scanner);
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
    fn progress_is_read_only_from_the_second_of_two_logs_with_a_harmless_name() {
        let scanner = Scanner::new(Pack::builtin());
        let case = &written()["other-log-with-a-counter"];
        let sentences = |names: &[&str]| {
            let mut logs = vec![Log::reader(LOG_NAME, case.log.as_bytes())];
            for &name in names {
                logs.push(Log::reader(name, case.other.as_ref().unwrap().as_bytes()));
            }
            scanner.scan(logs).context.len()
        };
        assert_eq!(sentences(&["a"]), 1);
        assert_eq!(sentences(&["a", "b"]), 0);
        assert_eq!(sentences(&["a`b"]), 0);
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
