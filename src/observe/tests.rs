//! Tests of what is observed, without the judge.

use std::sync::Arc;

use serde_json::json;

use super::engine::Engine;
use super::observations::Observations;
use super::observer::Observer;
use super::signature_id::SignatureId;
use crate::facts::Facts;
use crate::input::{self, Log};
use crate::pack::testing::{judging_pack, pack, rule, rule_of_kind};

fn observe(observer: &Observer, log: &str) -> Observations {
    observer.observe(
        input::list([Log::reader("log", log.as_bytes())]),
        &Facts::new(),
    )
}

#[test]
fn every_hit_is_counted_and_the_earliest_are_kept_whatever_the_block_size() {
    let rules = [rule("absent", "cause", 60), rule("killed", "symptom", 30)];
    let mut observer = Observer::new(pack(&rules));
    let log = "step\nkil\x1b[0mled\r\n".repeat(100);
    for block_size in [7, 100, 10_000] {
        observer.block_size = block_size;
        let observations = observe(&observer, &log);
        assert_eq!(observations.signatures.len(), 1);
        let killed = SignatureId {
            rule: 1,
            signature: 0,
        };
        let hits = &observations.signatures[&killed];
        let kept = hits.kept.clone().into_hits();
        let lines: Vec<u64> = kept.iter().map(|hit| hit.evidence.line).collect();
        assert_eq!(hits.count, 100);
        assert_eq!(lines, [2, 4, 6]);
    }
}

#[test]
fn a_rule_whose_regex_does_not_compile_is_named() {
    let mut broken = rule("broken", "cause", 60);
    broken["signatures"][0]["regex"] = json!("broken(");
    let observer = Observer::new(pack(&[broken]));
    let observations = observe(&observer, "broken\n");
    assert!(observations.signatures.is_empty());
    assert_eq!(observations.broken_rules.first().unwrap().id, "broken");
    assert!(observe(&observer, "another job\n").broken_rules.is_empty());
}

#[test]
fn progress_and_the_ending_are_measured_whatever_the_block_size() {
    let mut observer = Observer::new(judging_pack(&[rule_of_kind("oops", "cause", 60, "error")]));
    let early = "oops\n".to_owned() + &"step 1\n".repeat(300);
    let log = early + "oops\nstep 2\n+ echo oops\n\nbye\n";
    for block_size in [7, 100, 10_000] {
        observer.block_size = block_size;
        let observations = observe(&observer, &log);
        let hits = observations.signatures.values().next().unwrap();
        let kept = hits.kept.clone().into_hits();
        let progress: Vec<u32> = kept.iter().map(|hit| hit.progress).collect();
        assert_eq!(hits.count, 2, "a quoted line is no hit");
        assert_eq!(progress, [40, 6]);
        let ending = &observations.logs[&0].ending;
        let texts: Vec<&str> = ending.iter().map(|line| line.text.as_str()).collect();
        assert_eq!(texts, ["oops", "step 2", "bye"]);
    }
}

#[test]
#[cfg(feature = "builtin")]
fn of_many_logs_only_the_first_and_the_cited_keep_their_endings() {
    let observer = Observer::new(crate::pack::Pack::builtin_for_scanning());
    let mut texts = vec!["bye\n"; super::endings::LOGS_PER_REVIEW];
    texts[0] = "";
    texts[500] = "Segmentation fault (core dumped)\nbye\n";
    texts[600] = "FATAL: the mesh is folded\nbye\n";
    let mut logs = Vec::new();
    for (number, text) in texts.into_iter().enumerate() {
        logs.push(Log::reader(format!("{number:03}"), text.as_bytes()));
    }
    let observations = observer.observe(input::list(logs), &Facts::new());
    let mut summaries: Vec<_> = observations.logs.into_values().collect();
    summaries.retain(|log| !log.ending.is_empty());
    let names: Vec<&str> = summaries.iter().map(|log| log.name.as_str()).collect();
    assert_eq!(names, ["001", "002", "500", "600"]);
}

/// The number of hits of a rule with this regex, whose phrase is "signal".
fn count_hits(regex: &str, prefix: &str, log: &str) -> u64 {
    let mut signal = rule("signal", "cause", 60);
    signal["signatures"][0]["regex"] = json!(regex);
    signal["signatures"][0]["phrases"] = json!(["signal"]);
    signal["signatures"][0]["span"] = json!(1);
    let mut pack = pack(&[signal]);
    pack.file.prefixes = vec![prefix.to_owned()];
    let observations = observe(&Observer::new(pack), log);
    observations
        .signatures
        .values()
        .map(|hits| hits.count)
        .sum()
}

#[test]
fn lines_of_one_shape_differ_for_a_regex_or_a_prefix_that_names_a_digit() {
    let log = "1: signal 6\n2: signal 9\n2: signal 6\n".repeat(100);
    assert_eq!(count_hits("signal [0-9]", "[0-9]: ", &log), 300);
    assert_eq!(count_hits("signal 9", "[0-9]: ", &log), 100);
    assert_eq!(count_hits(r"\tsignal", "2: ", &log), 200);
}

#[test]
fn lines_of_one_shape_differ_if_the_match_runs_into_the_next_line() {
    let log = "signal\nlost\nsignal\nfound\nsignal\nfound\n".repeat(100);
    assert_eq!(count_hits(r"signal\slost", ">", &log), 100);
}

#[test]
fn no_hit_is_lost_or_invented_when_the_shapes_are_forgotten() {
    let mut log = String::new();
    for number in 0..3000 {
        // Letters in place of digits give each of these lines a shape of its own.
        let binary = format!("{number:01000b}").replace('1', "a");
        log += &format!("{binary}\nsignal 9\nsignal x\nsignal x\n");
    }
    assert_eq!(count_hits("signal [0-9]", ">", &log), 3000);
}

#[test]
fn compiled_signatures_are_freed_when_they_exceed_the_budget() {
    let mut engine = Engine::new(pack(&[rule("word", "cause", 60)]));
    let first = engine.slots();
    let compiled = first.compiled(&first.for_logs[0], &engine.pack, &mut Default::default());
    assert!(compiled.is_some());
    engine.budget.regexes = first.bytes();
    assert!(Arc::ptr_eq(&first, &engine.slots()));
    engine.budget.regexes -= 1;
    assert_eq!(engine.slots().bytes(), 0);
}

#[cfg(feature = "cli")]
#[test]
fn no_hit_is_lost_when_no_regex_or_state_may_be_kept() {
    let mut observer = Observer::new(pack(&[
        rule("lost", "cause", 60),
        rule("killed", "cause", 60),
    ]));
    observer.set_budget(super::Budget {
        regexes: 0,
        states: 0,
        states_between_jobs: 0,
    });
    observer.block_size = 100;
    let observations = observe(&observer, &"killed\nlost, lost\n".repeat(100));
    let counts: Vec<u64> = observations
        .signatures
        .values()
        .map(|hits| hits.count)
        .collect();
    assert_eq!(counts, [200, 100]);
}

#[test]
fn a_wrapped_message_is_found_after_the_prefilter_has_changed_its_keyword() {
    let mut wrapped = rule("wrapped", "cause", 60);
    wrapped["signatures"][0]["regex"] = json!(r"quirky\sspecification");
    wrapped["signatures"][0]["phrases"] = json!(["quirky specification"]);
    wrapped["signatures"][0]["span"] = json!(1);
    let mut observer = Observer::new(pack(&[wrapped]));
    observer.block_size = 1000;
    // The first line is searched for "specification", which then turns out to be common.
    let mut log = "quirky\nline\n".to_owned();
    for number in 0..500 {
        log += &format!("specification {number:09b}\n").replace('1', "a");
    }
    log += "quirky\nspecification\n";
    assert_eq!(observe(&observer, &log).signatures.len(), 1);
}
