//! Scores the lines that no rule explains, to find those that a support engineer would read first.
//!
//! Only nominated lines are scored. A line is nominated by its own wording, by standing under a
//! banner such as "Fatal error:", or by standing just before a symptom.

use std::collections::BTreeMap;

use super::block::Block;
use super::lazy::{Broken, Lazy};
use super::line_ranges::LineRanges;
use super::nfa::Haystack;
use super::normalise::Lines;
use super::search::Regex;
use crate::pack::format::model::{Clue, SuspectRules};

/// How many lines a reason can be below its banner, or a complaint before its symptom.
pub(super) const NEARBY: usize = 20;
/// How many lines count as a file's end.
pub(super) const ENDING: usize = 50;

/// The compiled regexes of one clue.
pub(super) struct ClueRegexes {
    pattern: Regex,
    /// The regex of its reason, if the clue is a banner.
    reason: Option<Regex>,
}

impl ClueRegexes {
    fn new(clue: &Clue) -> Result<Self, String> {
        let reason = match &clue.reason {
            Some(reason) => Some(Regex::new(&reason.regex, Haystack::OneLine)?),
            None => None,
        };
        let pattern = Regex::new(&clue.pattern.regex, Haystack::OneLine)?;
        Ok(Self { pattern, reason })
    }
}

/// The index of a clue, and the lines that may have its phrase.
pub(super) type ClueLines<'a> = (usize, &'a LineRanges);

/// The parts of a nominated line's score that are known before it is scored.
#[derive(Default)]
pub(super) struct Nomination {
    /// The sum of the weights of the line's nominating clues.
    wording: i32,
    under_banner: i32,
    before_symptom: i32,
}

/// The nominations in a block, by the index of their line.
type Nominations = BTreeMap<usize, Nomination>;

/// Runs a pack's rules for suspects on one block.
pub(super) struct Scorer<'a> {
    pub(super) rules: &'a SuspectRules,
    /// The regexes of each clue.
    pub(super) regexes: &'a [Lazy<ClueRegexes>],
    pub(super) broken: &'a mut Broken,
}

impl<'a> Scorer<'a> {
    /// The nominated lines of the block's core that no hit touches.
    ///
    /// `symptom_starts` are the first lines of the hits which show that something died, in any order.
    pub(super) fn nominate(
        &mut self,
        candidates: &[ClueLines],
        mut symptom_starts: Vec<usize>,
        touched: &[bool],
        lines: &mut Lines,
    ) -> Nominations {
        let core = lines.block.core.clone();
        let is_eligible = |line: usize| core.contains(&line) && !touched[line];
        let mut nominations = Nominations::new();
        for &(clue, candidate_lines) in candidates {
            let may_be_banner = self.may_find_banners(clue);
            for line in candidate_lines.lines() {
                // A line that cannot be a suspect matters only as a banner.
                if (is_eligible(line) || may_be_banner) && self.has_clue(line, clue, lines) {
                    let wording = &mut nominations.entry(line).or_default().wording;
                    *wording = wording.saturating_add(self.rules.clues[clue].weight);
                }
            }
        }
        let worded: Vec<usize> = nominations.keys().copied().collect();
        for clue in 0..self.rules.clues.len() {
            if self.rules.clues[clue].reason.is_none() {
                continue;
            }
            for &banner in &worded {
                if let Some((line, weight)) = self.reason_under(banner, clue, lines) {
                    let nomination = nominations.entry(line).or_default();
                    nomination.under_banner = nomination.under_banner.max(weight);
                }
            }
        }
        symptom_starts.sort_unstable();
        // Only the first symptom of a burst counts. The lines between the others are their text.
        for burst in symptom_starts.chunk_by(|earlier, later| later - earlier <= NEARBY) {
            self.nominate_before_symptom(burst[0], lines, &mut nominations);
        }
        nominations.retain(|&line, _| is_eligible(line));
        nominations
    }

    /// A nominated line's score, or `None` if it is too low for the rules or for `is_enough`.
    ///
    /// It stops as soon as the clues that are left could not raise the score enough.
    pub(super) fn score(
        &mut self,
        line: usize,
        nomination: &Nomination,
        lines: &mut Lines,
        is_enough: impl Fn(i32, &mut Lines) -> bool,
    ) -> Option<i32> {
        let mut score = nomination
            .wording
            .saturating_add(nomination.under_banner)
            .saturating_add(nomination.before_symptom);
        if !is_near_end(line, lines.block) {
            score = score.saturating_add(self.rules.far_from_end);
        }
        let clues = &self.rules.clues;
        let others = (0..clues.len()).filter(|&clue| !nominates(&clues[clue]));
        let mut best_possible = score;
        for clue in others.clone() {
            best_possible = best_possible.saturating_add(clues[clue].weight.max(0));
        }
        if !is_enough(best_possible, lines) {
            return None;
        }
        for counts_against in [false, true] {
            for clue in others.clone() {
                let weight = clues[clue].weight;
                if (weight < 0) == counts_against && self.has_clue(line, clue, lines) {
                    score = score.saturating_add(weight);
                }
            }
            if score < self.rules.lowest || !is_enough(score, lines) {
                return None;
            }
        }
        Some(score)
    }

    /// Whether a line may count as a banner only because this clue nominates it.
    fn may_find_banners(&self, clue: usize) -> bool {
        let clues = &self.rules.clues;
        let needs_another_clue = |other: &Clue| other.reason.is_some() && !nominates(other);
        clues[clue].reason.is_some() || clues.iter().any(needs_another_clue)
    }

    fn regexes_of(&mut self, clue: usize) -> Option<&'a ClueRegexes> {
        let compile = || ClueRegexes::new(&self.rules.clues[clue]);
        self.regexes[clue].get("suspects", self.broken, compile)
    }

    fn has_clue(&mut self, line: usize, clue: usize, lines: &mut Lines) -> bool {
        let regexes = self.regexes_of(clue);
        regexes.is_some_and(|regexes| lines.content_matches(line, &regexes.pattern))
    }

    /// The line that gives a banner's reason, and the weight that it earns.
    ///
    /// Returns `None` if the line is no banner of this clue, or if no reason follows before the next.
    fn reason_under(
        &mut self,
        banner: usize,
        clue: usize,
        lines: &mut Lines,
    ) -> Option<(usize, i32)> {
        let reason = self.rules.clues[clue].reason.as_ref()?;
        if !self.has_clue(banner, clue, lines) {
            return None;
        }
        let regex = self.regexes_of(clue)?.reason.as_ref()?;
        let end = lines.len().min(banner + 1 + NEARBY);
        let mut found = None;
        for line in banner + 1..end {
            if self.has_clue(line, clue, lines) {
                break;
            }
            if lines.content_matches(line, regex) {
                found = Some((line, reason.weight));
                if !reason.last {
                    break;
                }
            }
        }
        found
    }

    /// Nominates the last few lines before a symptom that have any letters.
    fn nominate_before_symptom(
        &self,
        symptom: usize,
        lines: &mut Lines,
        nominations: &mut Nominations,
    ) {
        let nearest_first = (symptom.saturating_sub(NEARBY)..symptom).rev();
        let worded = nearest_first.filter(|&line| has_letters(lines.content(line)));
        for (line, &weight) in worded.zip(&self.rules.before_symptom) {
            nominations.entry(line).or_default().before_symptom = weight;
        }
    }
}

/// Whether a clue nominates the lines that it matches. Other clues only change a score.
pub(super) fn nominates(clue: &Clue) -> bool {
    !clue.pattern.phrases.is_empty()
}

/// Whether a line is among the last of its file.
fn is_near_end(line: usize, block: &Block) -> bool {
    block.is_last && line + ENDING >= block.lines.len()
}

fn has_letters(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_alphabetic())
}
