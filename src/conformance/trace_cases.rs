//! Reads the cases of `docs/traces.md`, which are in `trace_cases.toml`.
//!
//! They are scanned with the published pack, because its dialects are what they test.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::case::Case;
use crate::input::Log;
use crate::pack::Pack;
use crate::report::Report;
use crate::scanner::Scanner;

const LOG_NAME: &str = "job.log";

/// One case as the file has it. Only the tests read what it must give.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(test), expect(dead_code))]
struct WrittenTrace {
    log: String,
    at: Option<String>,
    source: Option<String>,
    error: Option<String>,
    command: Option<String>,
    whole: Option<String>,
    action: Option<String>,
}

/// The cases, sorted by name, each with the report that this pack gives.
pub(super) fn all(pack: &Pack) -> Vec<Case> {
    let scanner = Scanner::new(pack.clone());
    let mut cases = Vec::new();
    for (name, case) in written() {
        let name = format!("trace:{name}");
        let report = scan(&scanner, &case.log);
        cases.push(Case::sample(&name, LOG_NAME, &case.log, &report));
    }
    cases
}

fn written() -> BTreeMap<String, WrittenTrace> {
    toml::from_str(include_str!("trace_cases.toml")).expect("trace_cases.toml is valid")
}

fn scan(scanner: &Scanner, log: &str) -> Report {
    scanner.scan_case([Log::reader(LOG_NAME, log.as_bytes())])
}

#[cfg(test)]
mod tests {
    use super::{LOG_NAME, Log, Pack, Report, Scanner, scan, written};
    use crate::facts::Facts;

    /// A report's `where` in the form of `at`: `function file:line -> call library`.
    fn outline(report: &Report) -> Option<String> {
        let at = report.location.as_ref()?;
        let place = match (&at.file, at.line) {
            (Some(file), Some(line)) => Some(format!("{file}:{line}")),
            (file, _) => file.clone(),
        };
        let call = at.call.as_ref().map(|call| format!("-> {call}"));
        let words = [at.function.clone(), place, call, at.library.clone()];
        Some(words.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn each_case_gives_what_it_states() {
        let scanner = Scanner::new(Pack::builtin());
        for (name, case) in written() {
            let report = scan(&scanner, &case.log);
            assert_eq!(outline(&report), case.at, "{name}");
            assert_eq!(report.where_command, case.command, "{name}");
            let at = report.location.unwrap_or_default();
            assert_eq!(at.source, case.source, "{name}");
            if case.error.is_some() {
                assert_eq!(at.error, case.error, "{name}");
            }
            if let Some(start) = &case.action {
                let action = &report.findings[0].action;
                assert!(action.starts_with(start), "{name}: {action}");
            }
            if case.whole.is_some() {
                assert_eq!(report.findings[0].evidence[0].whole, case.whole, "{name}");
            }
        }
    }

    #[test]
    fn labels_and_line_ends_change_no_frame() {
        let scanner = Scanner::new(Pack::builtin());
        for (name, case) in written() {
            for label in ["3: ", "[3] ", "[1,3]<stderr>:", "> ", "12:00:01 "] {
                let lines = case.log.lines().map(|line| format!("{label}{line}\r\n"));
                let report = scan(&scanner, &lines.collect::<String>());
                assert_eq!(outline(&report), case.at, "{name} with {label}");
            }
        }
    }

    #[test]
    fn a_trace_that_ends_the_log_needs_no_finding_unless_the_job_ended_well() {
        let mut pack = Pack::builtin();
        pack.file.rules.clear();
        let scanner = Scanner::new(pack);
        let log = &written()["python-any-name"].log;
        assert_eq!(outline(&scan(&scanner, log)).unwrap(), "step n.py:4");

        let logs = [Log::reader(LOG_NAME, log.as_bytes())];
        let report = scanner.scan_with(logs, &Facts::new().with_exit_status(0));
        assert_eq!(report.location, None);
    }

    #[test]
    fn a_survived_error_and_a_stopped_job_have_no_frame() {
        let scanner = Scanner::new(Pack::builtin());
        let log = &written()["python-group"].log;
        let survived = format!("{log}{}", "step 1\n".repeat(20));
        let stopped = "slurmstepd: error: *** JOB 1 ON n1 CANCELLED AT 2026-01-01T00:00:00 \
                       DUE TO TIME LIMIT ***\n";
        let interrupted = &written()["python-any-name"].log;
        for log in [survived, format!("{stopped}{interrupted}")] {
            assert_eq!(scan(&scanner, &log).location, None, "{log}");
        }
    }

    #[test]
    fn a_known_line_needs_no_rebuild() {
        let scanner = Scanner::new(Pack::builtin());
        let action = |name: &str| {
            scan(&scanner, &written()[name].log)
                .findings
                .remove(0)
                .action
        };
        assert!(action("gfortran-addresses").contains("`-g"));
        assert!(!action("gfortran-threads").contains("`-g"));
        assert!(action("gfortran-threads").ends_with('.'));
    }

    /// A regex that does not compile never matches, so no scan would report it.
    #[test]
    fn every_regex_is_portable() {
        let traces = Pack::builtin().file.traces.unwrap();
        let mut regexes = [traces.labels, traces.tails, traces.needless].concat();
        for wrap in traces.wraps {
            regexes.extend([wrap.upper, wrap.lower]);
        }
        for dialect in traces.dialects {
            assert!(traces.languages.contains_key(&dialect.language));
            for form in dialect.lines {
                let regex = regex::Regex::new(&form.pattern.regex).unwrap();
                assert_eq!(
                    regex.captures_len() - 1,
                    form.pattern.captures.len(),
                    "{regex}"
                );
                regexes.push(form.pattern.regex);
            }
        }
        for it in traces.languages.into_values() {
            regexes.extend([it.names, it.files, it.modules, it.functions, it.helpers].concat());
        }
        for sign in Pack::builtin().file.context.unwrap().signs {
            if let Some(pattern) = sign.find {
                let groups = regex::Regex::new(&pattern.regex).unwrap().captures_len() - 1;
                assert_eq!(groups, pattern.captures.len(), "{}", pattern.regex);
                regexes.push(pattern.regex);
            }
        }
        let repeated_group = regex::Regex::new(r"[^\\]\)[*+{]|[^\\]\(\?[^:]").unwrap();
        let class = regex::Regex::new(r"\\.|\[(?:\\.|[^\]])*\]").unwrap();
        for regex in regexes {
            regex::Regex::new(&regex).unwrap();
            assert!(
                !repeated_group.is_match(&class.replace_all(&regex, "x")),
                "{regex}"
            );
        }
    }
}
