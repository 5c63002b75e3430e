//! Matches what the caller knows about a job with the rules' `facts`.

use super::engine::Engine;
use super::hit::CompiledSignature;
use super::kept::KeptHit;
use super::observations::Observations;
use super::position::Position;
use crate::facts::Facts;
use crate::report::Evidence;

/// Adds a hit for each signature that matches its fact. The facts must be normalised.
pub(super) fn observe_facts(engine: &Engine, facts: &Facts, observations: &mut Observations) {
    let slots = engine.slots();
    for slot in &slots.for_facts {
        let (_, signature) = slot.id.look_up(&engine.pack);
        let Some(text) = signature.fact.as_ref().and_then(|name| facts.text_of(name)) else {
            continue;
        };
        let Some(CompiledSignature { regexes, .. }) =
            slots.compiled(slot, &engine.pack, &mut observations.broken_rules)
        else {
            continue;
        };
        let groups = regexes.main.groups(&text, 0..text.len());
        if groups.range().is_none() {
            continue;
        }
        let evidence = Evidence {
            fact: signature.fact.clone(),
            captures: groups.texts(&signature.pattern.captures),
            matched: text.clone(),
            text,
            ..Evidence::default()
        };
        let hits = observations.signatures.entry(slot.id).or_default();
        hits.count = 1;
        hits.kept.insert(KeptHit {
            position: Position::OF_FACTS,
            last_line: 0,
            progress: 0,
            evidence,
            excerpt: None,
        });
    }
}
