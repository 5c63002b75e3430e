//! Which error ended the job.

use serde_json::json;

use super::scenario::{Scenario, ids};
use crate::facts::Facts;
use crate::pack::testing::{judging_pack, rule, rule_of_kind};
use crate::report::Verdict;

fn job() -> Scenario {
    let mut no_module = rule_of_kind("no-module", "cause", 60, "setup");
    no_module["explains"] = json!(["no-command"]);
    Scenario::new(judging_pack(&[
        rule_of_kind("abort", "cause", 60, "death"),
        rule_of_kind("cancelled", "symptom", 30, "stop"),
        rule_of_kind("exception", "symptom", 35, "error"),
        rule_of_kind("exit", "symptom", 30, "exit"),
        rule_of_kind("hint", "symptom", 35, "hint"),
        rule("kindless", "cause", 60),
        rule_of_kind("no-command", "cause", 50, "setup"),
        rule_of_kind("no-memory", "cause", 60, "error"),
        no_module,
        rule_of_kind("segfault", "cause", 50, "crash"),
        rule_of_kind("time-limit", "cause", 60, "stop"),
    ]))
}

#[track_caller]
fn assert_order(job: Scenario, expected: &[&str]) {
    assert_eq!(ids(&job.judge()), expected);
}

#[test]
fn progress_clears_an_error_but_not_a_death_or_a_message_without_a_kind() {
    let report = job().then("no-memory", 1, 40).judge();
    assert_eq!(ids(&report), ["(no-memory)"]);
    assert_eq!(report.verdict, Verdict::NoMatch);
    assert_order(job().then("no-memory", 1, 39), &["no-memory"]);
    assert_order(job().then("segfault", 1, 40), &["segfault"]);
    assert_order(job().then("kindless", 1, 0), &["kindless"]);
}

#[test]
fn an_error_that_was_survived_and_then_ended_the_job_is_cited_at_both_places() {
    let mut job = job();
    for line in 1..10 {
        job = job.then("no-memory", line, 40);
    }
    let report = job.then("no-memory", 99, 0).judge();
    let evidence = &report.findings[0].evidence;
    assert_eq!((evidence[0].line, evidence[0].survived), (99, false));
    assert_eq!((evidence[1].line, evidence[1].survived), (1, true));
}

#[test]
fn the_failure_at_which_the_job_stopped_leads_and_sets_the_verdict() {
    let report = job().then("abort", 1, 40).then("exception", 90, 0).judge();
    assert_eq!(ids(&report), ["exception", "abort"]);
    assert_eq!(report.verdict, Verdict::SymptomsOnly);
    assert!(report.findings[0].explained_by.is_empty());
}

#[test]
fn a_launcher_that_reports_late_does_not_lead() {
    assert_order(
        job().then("abort", 1, 40).then("exit", 90, 0),
        &["abort", "exit"],
    );
}

#[test]
fn a_later_run_clears_all_of_the_earlier_one() {
    let job = job().then("abort", 1, 40).then("time-limit", 2, 200);
    assert_order(job, &["(abort)", "(time-limit)"]);
}

#[test]
fn set_up_counts_only_with_its_consequence_or_at_the_end() {
    assert_order(job().then("no-module", 1, 7), &["no-module"]);
    assert_order(job().then("no-module", 1, 8), &["(no-module)"]);
    assert_order(
        job().then("no-module", 1, 0).other_log(40),
        &["(no-module)"],
    );
    let unrelated = job().then("no-module", 1, 0).then("exception", 2, 0);
    assert_order(unrelated, &["exception", "(no-module)"]);
    let tidying_up = job().then("cancelled", 1, 0).then("no-command", 2, 0);
    assert_order(tidying_up, &["cancelled", "(no-command)"]);
    let related = job().then("no-module", 1, 9).then("no-command", 20, 0);
    assert_order(related, &["no-module", "no-command"]);
}

#[test]
fn progress_in_another_log_does_not_clear_an_exception() {
    assert_order(job().then("exception", 1, 0).other_log(200), &["exception"]);
}

#[test]
fn exit_status_0_clears_only_what_can_be_survived() {
    let mut job = job().then("no-memory", 1, 0).then("segfault", 50, 0);
    job.facts = Facts::new().with_exit_status(0);
    assert_order(job, &["segfault", "(no-memory)"]);
}

#[test]
fn the_schedulers_state_outranks_an_error_at_the_end_of_a_log() {
    let job = job().then("no-memory", 1, 0).fact("time-limit");
    assert_order(job, &["time-limit", "no-memory"]);
}

#[test]
fn an_exception_just_before_a_cancellation_leads_but_not_long_before_it() {
    let soon = job().then("exception", 1, 0).then("cancelled", 2, 0);
    assert_order(soon, &["exception", "cancelled"]);
    let late = job().then("exception", 1, 12).then("cancelled", 20, 0);
    assert_order(late, &["cancelled", "(exception)"]);
}

#[test]
fn an_error_just_before_a_crash_leads() {
    let close = job().then("hint", 1, 0).then("segfault", 2, 0);
    assert_order(close, &["hint", "segfault"]);
    assert_order(
        job().then("hint", 1, 4).then("segfault", 5, 0),
        &["segfault"],
    );
}

#[test]
fn a_hint_is_shown_only_at_the_end_and_only_if_it_leads() {
    assert_order(job().then("hint", 1, 0), &["hint"]);
    assert_order(job().then("hint", 1, 8), &[]);
    assert_order(
        job().then("hint", 1, 0).then("exception", 2, 0),
        &["exception"],
    );
}

#[test]
fn the_built_in_chains_name_only_rules_that_exist() {
    let pack = crate::pack::Pack::builtin();
    let chains = &pack.file.judging.as_ref().unwrap().chains;
    assert!(!chains.is_empty());
    for chain in chains {
        for id in chain.first.iter().chain(&chain.then) {
            assert!(pack.rule(id).is_some(), "{id}");
        }
        assert!(chain.enclosing.iter().all(|id| chain.first.contains(id)));
    }
}
