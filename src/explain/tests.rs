//! Tests of what is added to a report.

use serde_json::json;

use super::add_guesses;
use crate::input::Log;
use crate::pack::testing::{judging_pack, pack, rule};
use crate::report::{Report, Retry};
use crate::scanner::Scanner;

/// The ids that are guessed for a report whose only suspect is `line`.
fn guessed_for(line: &str) -> Vec<String> {
    let mut quota = rule("quota", "cause", 60);
    quota["title"] = json!("The disk quota is exceeded: cannot make a file or directory");
    let mut link = rule("link", "cause", 60);
    link["title"] = json!("A network link went down");
    let mut report: Report = serde_json::from_value(json!({
        "verdict": "no-match",
        "findings": [],
        "suspects": [{"file": "log", "line": 1, "text": line, "score": 9}],
        "guesses": [],
        "files": {"scanned": 1, "skipped": 0, "unreadable": []},
        "skipped_rules": [],
        "pack_version": "",
    }))
    .unwrap();
    add_guesses(&pack(&[link, quota]), &mut report);
    report.guesses.into_iter().map(|guess| guess.id).collect()
}

#[test]
fn an_entry_that_is_worded_like_the_suspect_is_guessed() {
    assert_eq!(guessed_for("FATAL: exceeded my disk quota"), ["quota"]);
}

#[test]
fn two_shared_words_are_not_enough() {
    assert!(guessed_for("disk quota").is_empty());
}

#[test]
fn the_words_of_any_complaint_do_not_count() {
    let line = "cannot open quota file: No such file or directory";
    assert!(guessed_for(line).is_empty());
}

#[test]
fn the_words_of_a_path_or_a_host_do_not_count() {
    assert!(guessed_for("exceeded /disk/quota").is_empty());
    assert!(guessed_for("network link-down-07").is_empty());
}

/// Scans a line with one rule, whose signature captures the three words after "oops".
fn explained(line: &str) -> Report {
    let mut oops = rule("oops", "cause", 60);
    oops["action"] = json!("The entry's action.");
    oops["signatures"][0] = json!({
        "regex": "oops ([^ ]+) ([^ ]+) ([^ ]+)",
        "captures": ["size", "unit", "host"],
        "role": "cause",
        "priority": 60,
        "amounts": {"size": "{unit}"},
        "says_with_amounts": "It had {size}.",
        "action": "Run `retry {size:more} {host}`.",
        "retry": "other-node",
    });
    Scanner::new(judging_pack(&[oops])).scan([Log::reader("log", line.as_bytes())])
}

#[test]
fn amounts_are_written_for_people_and_for_the_scheduler() {
    let cases = [
        ("4000 MiB", "It had 3.9 GiB.", "Run `retry 6G n1`."),
        ("100.0 MiB", "It had 100 MiB.", "Run `retry 150M n1`."),
        ("125 min", "It had 2.1 hours.", "Run `retry 3:08:00 n1`."),
        ("0 MiB", "It had 0 bytes.", "The entry's action."),
        ("1e300 MiB", "It had 1e300 MiB.", "The entry's action."),
        ("3 pages", "It had 3 pages.", "The entry's action."),
    ];
    for (amount, says, action) in cases {
        let finding = &explained(&format!("oops {amount} n1")).findings[0];
        assert_eq!(finding.evidence[0].says.as_deref(), Some(says));
        assert_eq!(finding.action, action);
    }
}

#[test]
fn a_log_cannot_add_a_command_to_an_action() {
    for value in ["n1;reboot", "$(reboot)", "`reboot`", "a'b"] {
        let report = explained(&format!("oops 1 MiB {value}"));
        assert_eq!(report.findings[0].action, "The entry's action.");
    }
}

#[test]
fn a_tool_learns_where_not_to_retry_and_which_failures_are_the_same() {
    let report = explained("oops 1 MiB alpha");
    assert_eq!(report.retry, Retry::OtherNode);
    assert_eq!(report.avoid_hosts, ["alpha"]);
    assert_eq!(
        report.fingerprint,
        explained("oops 22 MiB beta").fingerprint
    );
    assert_ne!(
        report.fingerprint,
        explained("oops 1 min alpha").fingerprint
    );
    assert_eq!(explained("all is well").fingerprint, None);
}
