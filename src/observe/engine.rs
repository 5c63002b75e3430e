//! A pack that is ready to run: its prefilter, and its regexes.
//!
//! A regex is compiled only when a log first needs it, so a large pack still starts quickly.

use std::sync::{Arc, Mutex};

use super::budget::Budget;
use super::caches::Caches;
use super::excerpt::TRACE_REACH;
use super::labels::LabelFinder;
use super::lazy::{Broken, Lazy};
use super::lock::lock;
use super::marks::{AsideRegexes, JudgingRegexes};
use super::matcher;
use super::nfa::Haystack;
use super::phrase::PhraseIndex;
use super::places::Place;
use super::prefixes::last_bytes_of_prefixes;
use super::search::Regex;
use super::slot::Slots;
use super::suspects::{self, ClueRegexes};
use super::translate::{Translator, prefiltered_phrases};
use super::tuning::TunedPrefilter;
use crate::pack::Pack;
use crate::pack::format::judging::{Aside, Judging, LONGEST_ASIDE};

/// Something that the prefilter looks for.
pub(super) enum Target {
    /// The signature with this index among the slots for logs.
    Signature(usize),
    /// The start of the aside with this index.
    Aside(usize),
    /// The clue with this index, which nominates suspects.
    Clue(usize),
    /// Any translated message.
    Translations,
}

/// A pack, with everything that is compiled from it. All threads share one engine.
///
/// The prefilter knows each [`Target`] by a number. The signatures come first, in the pack's order,
/// then the asides, the clues and the translations.
pub(super) struct Engine {
    pub(super) pack: Pack,
    pub(super) budget: Budget,
    pub(super) prefilter: TunedPrefilter,
    /// The targets that the prefilter cannot look for, which are tried on every line.
    pub(super) unfiltered: Vec<u32>,
    /// How many targets there are.
    pub(super) target_count: usize,
    /// How many lines a block needs on each side of its core.
    pub(super) context: usize,
    /// The regexes of each of the pack's clues.
    pub(super) clues: Vec<Lazy<ClueRegexes>>,
    pub(super) translator: Translator,
    /// The number of [`Target::Translations`].
    pub(super) translations_target: u32,
    signature_count: usize,
    slots: Mutex<Arc<Slots>>,
    /// What threads have built for earlier jobs.
    spare_caches: Mutex<Vec<Caches>>,
    asides: Vec<Lazy<AsideRegexes>>,
    prefix: Lazy<Regex>,
    judging: Lazy<JudgingRegexes>,
    tails: Lazy<Vec<Regex>>,
    /// The indexes of the clues that are targets.
    nominating_clues: Vec<usize>,
    line_places: Lazy<LabelFinder>,
    file_name_places: Lazy<LabelFinder>,
    header_places: Lazy<LabelFinder>,
}

impl Engine {
    pub(super) fn new(pack: Pack) -> Self {
        let mut phrases_by_target: Vec<&[String]> = Vec::new();
        let mut longest_reach = 0;
        for rule in &pack.file.rules {
            for signature in &rule.signatures {
                phrases_by_target.push(&signature.pattern.phrases);
                longest_reach = longest_reach.max(matcher::reach(signature));
            }
        }
        let signature_count = phrases_by_target.len();
        let mut asides = Vec::new();
        for aside in asides_of(&pack) {
            asides.push(Lazy::new());
            phrases_by_target.push(&aside.start.phrases);
            longest_reach = longest_reach.max(aside.most.min(LONGEST_ASIDE));
        }
        let mut clues = Vec::new();
        let mut nominating_clues = Vec::new();
        for (index, clue) in pack.file.suspects.clues.iter().enumerate() {
            clues.push(Lazy::new());
            if suspects::nominates(clue) {
                nominating_clues.push(index);
                phrases_by_target.push(&clue.pattern.phrases);
            }
        }
        let translated_phrases = prefiltered_phrases(&pack.file.translations);
        let translations_target = phrases_by_target.len() as u32;
        if !translated_phrases.is_empty() {
            phrases_by_target.push(&translated_phrases);
        }
        if pack.file.traces.is_some() {
            longest_reach = longest_reach.max(TRACE_REACH);
        }
        let index = PhraseIndex::new(&phrases_by_target);
        let prefix_ends = last_bytes_of_prefixes(&pack.file.prefixes);
        let slots = Mutex::new(Arc::new(Slots::new(&pack)));
        Self {
            pack,
            budget: Budget::USUAL,
            prefilter: TunedPrefilter::new(index.phrases, prefix_ends),
            unfiltered: index.unfiltered,
            target_count: translations_target as usize + 1,
            context: (longest_reach + suspects::NEARBY).max(suspects::ENDING) + 1,
            translator: Translator::new(),
            translations_target,
            signature_count,
            slots,
            spare_caches: Mutex::default(),
            asides,
            prefix: Lazy::new(),
            judging: Lazy::new(),
            tails: Lazy::new(),
            clues,
            nominating_clues,
            line_places: Lazy::new(),
            file_name_places: Lazy::new(),
            header_places: Lazy::new(),
        }
    }

    /// What the prefilter means by this number.
    pub(super) fn target(&self, number: usize) -> Target {
        match number.checked_sub(self.signature_count) {
            None => Target::Signature(number),
            Some(index) if index < self.asides.len() => Target::Aside(index),
            Some(_) if self.translations_target == number as u32 => Target::Translations,
            Some(index) => Target::Clue(self.nominating_clues[index - self.asides.len()]),
        }
    }

    /// The slots for the next block. Those over the budget are replaced, and are freed when no thread
    /// uses them any more. So memory does not grow with the number of different failures.
    pub(super) fn slots(&self) -> Arc<Slots> {
        let mut slots = lock(&self.slots);
        if slots.bytes() > self.budget.regexes {
            *slots = Arc::new(Slots::new(&self.pack));
        }
        Arc::clone(&slots)
    }

    /// Caches for one thread's work on one job. They may grow to this many bytes.
    pub(super) fn take_caches(&self, most_bytes: usize) -> Caches {
        let spare = lock(&self.spare_caches).pop();
        let mut caches = spare.unwrap_or_else(|| Caches::new(most_bytes));
        caches.most_bytes = most_bytes;
        caches
    }

    /// Keeps the latest of a thread's caches, as the next job is likely to need the same.
    pub(super) fn put_back(&self, mut caches: Caches) {
        caches.shrink_to(self.budget.states_between_jobs);
        lock(&self.spare_caches).push(caches);
    }

    /// The regex that matches any one of the pack's prefixes at the start of a text.
    pub(super) fn prefix(&self, broken: &mut Broken) -> Option<&Regex> {
        self.prefix.get("prefixes", broken, || {
            let any_prefix = format!("^(?:{})", self.pack.file.prefixes.join("|"));
            Regex::new(&any_prefix, Haystack::OneLine)
        })
    }

    /// The pack's rules for judging, or `None` if it has none or they do not compile.
    pub(super) fn judging(&self, broken: &mut Broken) -> Option<(&Judging, &JudgingRegexes)> {
        let judging = self.pack.file.judging.as_ref()?;
        let regexes = self
            .judging
            .get("judging", broken, || compile_judging(judging))?;
        Some((judging, regexes))
    }

    /// The regexes of the aside with this index.
    pub(super) fn aside(&self, index: usize, broken: &mut Broken) -> Option<&AsideRegexes> {
        let aside = &asides_of(&self.pack)[index];
        self.asides[index].get("judging", broken, || compile_aside(aside))
    }

    /// The regexes for the lines that suggest a trace at the end of a log.
    pub(super) fn tails(&self, broken: &mut Broken) -> Option<&Vec<Regex>> {
        let tails = self.pack.file.traces.as_ref()?.tails.iter();
        let compile = |regex: &String| Regex::new(regex, Haystack::OneLine);
        self.tails
            .get("traces", broken, || tails.map(compile).collect())
    }

    /// What finds the rank and the host on a line.
    pub(super) fn line_labels(&self, broken: &mut Broken) -> Option<&LabelFinder> {
        let patterns = &self.pack.file.places.line;
        self.line_places
            .get("places", broken, || LabelFinder::new(patterns))
    }

    /// The rank and host that a whole file belongs to. Its first line overrules its name.
    pub(super) fn place_of_file(&self, path: &str, first_line: &str, broken: &mut Broken) -> Place {
        let places = &self.pack.file.places;
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let mut place = Place::default();
        for (patterns, cache, text) in [
            (&places.header, &self.header_places, first_line),
            (&places.file_name, &self.file_name_places, name),
        ] {
            if let Some(finder) = cache.get("places", broken, || LabelFinder::new(patterns)) {
                finder.learn_from_text(&mut place, text);
            }
        }
        place
    }
}

fn asides_of(pack: &Pack) -> &[Aside] {
    match &pack.file.judging {
        Some(judging) => &judging.asides,
        None => &[],
    }
}

fn compile_judging(judging: &Judging) -> Result<JudgingRegexes, String> {
    let mut lines = Vec::new();
    for line in &judging.lines {
        lines.push(Regex::new(&line.regex, Haystack::OneLine)?);
    }
    Ok(JudgingRegexes {
        quotes: Regex::any_of(judging.quotes.clone(), Haystack::OneLine)?,
        lines,
    })
}

fn compile_aside(aside: &Aside) -> Result<AsideRegexes, String> {
    let end = aside.end.as_ref();
    Ok(AsideRegexes {
        start: Regex::new(&aside.start.regex, Haystack::OneLine)?,
        end: end
            .map(|end| Regex::new(end, Haystack::OneLine))
            .transpose()?,
    })
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::{Engine, Pack};

    /// One phrase without a keyword sends every line of every log down the slow path.
    #[test]
    fn the_prefilter_covers_the_whole_built_in_pack() {
        assert_eq!(Engine::new(Pack::builtin()).unfiltered, Vec::<u32>::new());
    }
}
