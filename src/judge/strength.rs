//! Lowers the strength of the hits that say less than their signature's priority suggests.

use super::hit::{JudgedHit, Standing};
use crate::pack::format::judging::MessageKind::{Crash, Exit, Hint, Stop};
use crate::pack::format::model::priority;

/// The greatest strength of a launcher's report: less than any sign of the death that it passes on.
const EXIT_STRENGTH: i32 = priority::KILL - 1;
/// The strength of a stop that gives no reason. An exception just before it says more.
const STOP_STRENGTH: i32 = priority::EXCEPTION - 1;
/// The greatest strength of a hint: less than a known error, and more than a bare death.
const HINT_STRENGTH: i32 = priority::EXCEPTION - 2;
/// How many lines above a crash a known error can end, and still lead.
const REASON_BEFORE_CRASH: u64 = 20;
/// The same for a hint, which is weaker evidence.
const HINT_BEFORE_CRASH: u64 = 3;

/// Sets the strength of each hit. The standings must have been decided.
pub(super) fn assign(hits: &mut [JudgedHit]) {
    for hit in hits.iter_mut() {
        hit.strength = own_strength(hit);
    }
    for index in 0..hits.len() {
        let crash = &hits[index];
        if crash.is(Crash) {
            // With the same strength as the error before it, the crash comes second.
            let errors = hits.iter().filter(|error| can_have_led_to(error, crash));
            let strongest = errors.map(|error| error.strength).max();
            hits[index].strength = crash.strength.min(strongest.unwrap_or(crash.strength));
        }
    }
}

fn own_strength(hit: &JudgedHit) -> i32 {
    let own = hit.signature.priority;
    match hit.signature.kind {
        Some(Exit) => own.min(EXIT_STRENGTH),
        Some(Hint) => own.min(HINT_STRENGTH),
        Some(Stop) if !hit.is_cause() && !hit.signature.only_if_failed => STOP_STRENGTH,
        _ => own,
    }
}

/// Whether an error stands so close above a crash that it is likely to be its cause.
fn can_have_led_to(error: &JudgedHit, crash: &JudgedHit) -> bool {
    if error.standing == Standing::Survived || !crash.follows(error) {
        return false;
    }
    let distance = crash.position.line - error.last_line;
    if error.is(Hint) {
        return distance <= HINT_BEFORE_CRASH;
    }
    error.is_reason() && !error.is(Crash) && !error.is(Stop) && distance <= REASON_BEFORE_CRASH
}
