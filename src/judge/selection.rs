//! Decides which hits count, and judges them.

use std::collections::{BTreeMap, BTreeSet};

use super::hit::{JudgedHit, Standing};
use super::standing::{self, Circumstances};
use super::{chains, strength};
use crate::facts::Facts;
use crate::observe::{Hits, KeptHit, LogSummary, SignatureId};
use crate::pack::format::judging::MessageKind;
use crate::pack::{Pack, Role};

/// Takes the kept hits out of `signatures`. Returns those that count, with standings and strengths.
pub(super) fn judged_hits<'a>(
    pack: &'a Pack,
    signatures: &mut BTreeMap<SignatureId, Hits>,
    logs: &BTreeMap<usize, LogSummary>,
    facts: &Facts,
) -> Vec<JudgedHit<'a>> {
    let is_silent = is_silent(pack, signatures, logs);
    let mut hits = Vec::new();
    for (&id, all) in signatures {
        let (_, signature) = id.look_up(pack);
        if all.count < signature.at_least || (signature.only_if_silent && !is_silent) {
            continue;
        }
        for kept in std::mem::take(&mut all.kept).into_hits() {
            hits.push(before_judging(pack, id, kept));
        }
        for kept in std::mem::take(&mut all.in_baseline).into_hits() {
            let mut hit = before_judging(pack, id, kept);
            // A run that went well has survived it, whatever its kind.
            if signature.role != Role::Notice {
                hit.standing = Standing::Survived;
                hit.evidence.in_baseline = true;
                hits.push(hit);
            }
        }
    }

    if let Some(judging) = &pack.file.judging {
        standing::decide(
            &mut hits,
            &Circumstances {
                judging,
                facts,
                logs,
            },
        );
        strength::assign(&mut hits);
        chains::link(&mut hits, judging);
    }
    let job_failed = hits.iter().any(JudgedHit::is_witness);
    hits.retain(|hit| is_shown(hit, job_failed));
    hits
}

/// Whether the job printed nothing of its own: no ordinary line, and no error that it could survive.
fn is_silent(
    pack: &Pack,
    signatures: &BTreeMap<SignatureId, Hits>,
    logs: &BTreeMap<usize, LogSummary>,
) -> bool {
    let printed_an_error = signatures.keys().any(|id| {
        let (_, signature) = id.look_up(pack);
        signature.kind.is_some_and(MessageKind::is_survivable)
    });
    !logs.is_empty() && logs.values().all(|log| log.progress == 0) && !printed_an_error
}

/// A hit as it counts until the judge finds otherwise: as a failure that ended the job.
fn before_judging(pack: &Pack, id: SignatureId, kept: KeptHit) -> JudgedHit<'_> {
    let (rule, signature) = id.look_up(pack);
    // Without judging, notices are sorted among the others by their priority alone.
    let is_set_apart = signature.role == Role::Notice && pack.file.judging.is_some();
    JudgedHit {
        id,
        rule,
        signature,
        position: kept.position,
        last_line: kept.last_line,
        progress: kept.progress,
        standing: if is_set_apart {
            Standing::Notice
        } else {
            Standing::Final
        },
        strength: signature.priority,
        sequel_of: BTreeSet::new(),
        evidence: kept.evidence,
        excerpt: kept.excerpt,
    }
}

/// Whether a judged hit belongs in the report.
///
/// A hint, and a hit that counts only if the job failed, are not known errors. So they are not even
/// worth a note if the job went on.
fn is_shown(hit: &JudgedHit, job_failed: bool) -> bool {
    let survived = hit.standing == Standing::Survived;
    if hit.signature.only_if_failed {
        return job_failed && !survived;
    }
    !(survived && hit.is(MessageKind::Hint))
}
