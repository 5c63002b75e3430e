//! Examines one block: it finds the hits, measures what follows them, and scores the other lines.

use rustc_hash::FxHashMap;

use super::baseline::BaselineUse;
use super::block::Block;
use super::caches::Caches;
use super::candidates::Candidates;
use super::comparison;
use super::conditions::add_captures_of_with;
use super::engine::{Engine, Target};
use super::excerpt::{Excerpt, Excerpts};
use super::hit::Hit;
use super::kept::{KeptHit, KeptHits};
use super::lock::lock;
use super::log_info::LogInfo;
use super::marks::Marks;
use super::matcher::find_hits;
use super::memory::Memory;
use super::normalise::Lines;
use super::observations::{LogSummary, Observations, PAIR_OF_LOGS};
use super::position::Position;
use super::shortlist::ListedSuspect;
use super::slot::Slots;
use super::suspects::{ClueLines, Scorer};
use super::timeline::{ENDING_LINES, Stretch};
use crate::pack::format::judging::{Judging, MessageKind};
use crate::pack::format::model::{Role, Signature};
use crate::report::{EndingLine, Evidence, Suspect};

/// How many of a log's last lines are searched for the signs of a trace.
const TAIL_LINES: usize = 6;

/// Adds what a block's core shows to `observations`.
pub(super) fn examine(
    engine: &Engine,
    baseline: BaselineUse,
    log: &LogInfo,
    block: &Block,
    memory: &mut Memory,
    observations: &mut Observations,
) {
    if block.core.is_empty() {
        return;
    }
    let mut candidates = memory.read(engine, block);
    let english = translate(engine, block, &candidates, observations);
    if let Some(english) = &english {
        candidates = memory.read(engine, english);
    }
    let block = english.as_ref().unwrap_or(block);
    log.head.keep(block);
    let slots = engine.slots();
    let broken = &mut observations.broken_rules;
    let mut examination = Examination {
        engine,
        baseline,
        log,
        block,
        lines: Lines::new(block, engine.prefix(broken))
            .with_memory(&memory.shapes, &mut memory.answers),
        marks: Marks::new(engine.judging(broken), block.lines.len()),
        caches: &mut memory.caches,
        excerpts: Excerpts::default(),
        observations,
    };
    let (mut hits, clue_lines) = examination.search(&slots, &candidates);
    examination.count(&hits);
    examination.use_baseline(&mut hits);
    examination.score_suspects(&hits, &clue_lines);
    examination.keep_tail();
    examination.keep_last_lines();
    let stretch = examination.measure(&hits);
    examination.add_to_timeline(stretch);
}

/// The work on one block.
struct Examination<'a> {
    engine: &'a Engine,
    baseline: BaselineUse<'a>,
    log: &'a LogInfo,
    block: &'a Block,
    lines: Lines<'a>,
    marks: Marks<'a>,
    caches: &'a mut Caches,
    excerpts: Excerpts,
    observations: &'a mut Observations,
}

impl<'a> Examination<'a> {
    /// Marks the block's lines. Returns the hits that count, and the lines that may have each clue.
    fn search<'c>(
        &mut self,
        slots: &'a Slots,
        candidates: &'c Candidates,
    ) -> (Vec<Hit<'a>>, Vec<ClueLines<'c>>) {
        let engine = self.engine;
        let broken = &mut self.observations.broken_rules;
        let mut hits = Vec::new();
        let mut clue_lines = Vec::new();
        for (&target, candidate_lines) in candidates {
            match engine.target(target as usize) {
                Target::Signature(index) => {
                    hits.extend(find_hits(
                        &engine.pack,
                        slots,
                        index,
                        candidate_lines,
                        &mut self.lines,
                        self.caches,
                        broken,
                    ));
                }
                Target::Aside(index) => {
                    if let Some(regexes) = engine.aside(index, broken) {
                        for line in candidate_lines.lines() {
                            self.marks.add_aside(index, regexes, line, &mut self.lines);
                        }
                    }
                }
                Target::Clue(index) => clue_lines.push((index, candidate_lines)),
                Target::Translations => {}
            }
        }
        for hit in &hits {
            self.marks.add_hit(hit);
        }
        hits.retain(|hit| self.marks.allows(hit, &mut self.lines));
        (hits, clue_lines)
    }

    /// Counts the hits in the core, and notes the rank and host that printed each.
    ///
    /// The file is trusted most, then the labels on the line, and then the message's own captures.
    fn count(&mut self, hits: &[Hit]) {
        // Several signatures often match one line, whose labels are then read once.
        let mut place_by_line = FxHashMap::default();
        for hit in hits {
            if !self.block.core.contains(&hit.first_line) {
                continue;
            }
            let labelled = place_by_line.entry(hit.first_line).or_insert_with(|| {
                let mut place = self.log.place.clone();
                let broken = &mut self.observations.broken_rules;
                if let Some(finder) = self.engine.line_labels(broken) {
                    finder.learn_from_line(&mut place, hit.first_line, &mut self.lines);
                }
                place
            });
            let mut place = labelled.clone();
            if place.can_learn_from(&hit.signature.pattern) {
                place.learn_captures(hit.details(&mut self.lines).captures);
            }
            let all = self.observations.signatures.entry(hit.id).or_default();
            all.count += 1;
            all.places.insert(place);
        }
    }

    /// Learns from a good run, or compares with one and takes its hits out of `hits`.
    fn use_baseline(&mut self, hits: &mut Vec<Hit>) {
        let baseline = match self.baseline {
            BaselineUse::None => return,
            BaselineUse::Learn => {
                return comparison::learn(hits, &mut self.lines, &mut self.observations.baseline);
            }
            BaselineUse::Compare(baseline) => baseline,
        };
        let new_lines = &mut self.observations.new_lines;
        comparison::find_new_lines(
            baseline,
            self.log,
            &mut self.lines,
            &mut self.marks,
            new_lines,
        );

        for hit in std::mem::take(hits) {
            if !baseline.has_hit(hit.id, comparison::form_of_hit(&hit, &mut self.lines)) {
                hits.push(hit);
            } else if self.block.core.contains(&hit.first_line) {
                let all = self.observations.signatures.entry(hit.id).or_default();
                let mut kept = std::mem::take(&mut all.in_baseline);
                self.keep(&hit, 0, &mut kept);
                self.observations
                    .signatures
                    .entry(hit.id)
                    .or_default()
                    .in_baseline = kept;
            }
        }
    }

    /// Offers the core's nominated lines to the shortlist of the log's rank.
    fn score_suspects(&mut self, hits: &[Hit], clue_lines: &[ClueLines]) {
        let mut symptom_starts = Vec::new();
        for hit in hits {
            if shows_a_death(hit.signature) {
                symptom_starts.push(hit.first_line);
            }
        }
        if clue_lines.is_empty() && symptom_starts.is_empty() {
            return;
        }
        let mut scorer = Scorer {
            rules: &self.engine.pack.file.suspects,
            regexes: &self.engine.clues,
            broken: &mut self.observations.broken_rules,
        };
        let lines = &mut self.lines;
        let nominations = scorer.nominate(clue_lines, symptom_starts, &self.marks.touched, lines);
        let rank = self.log.place.single_rank();
        let shortlist = self.observations.suspects.entry(rank).or_default();
        for (line, nomination) in nominations {
            let position = self.log.position(self.block, line, 0);
            let is_enough = |score, lines: &mut Lines| {
                !shortlist.is_closed_to(score, position)
                    && shortlist.has_room_for(score, position, lines.content(line))
            };
            if let Some(score) = scorer.score(line, &nomination, lines, is_enough)
                && !self.baseline.has_line(lines.content(line))
                && self.marks.can_be_suspect(line, lines)
            {
                shortlist.insert(ListedSuspect {
                    position,
                    content: lines.content(line).to_owned(),
                    suspect: Suspect {
                        file: self.log.name.clone(),
                        line: self.block.lines[line].number,
                        text: lines.original(line, line),
                        score,
                    },
                });
            }
        }
    }

    /// Measures the core's progress, and keeps a few of its hits with the progress after each.
    fn measure(&mut self, hits: &[Hit]) -> Stretch {
        let core = self.block.core.clone();
        let lines_before = self.block.lines_before;
        let mut stretch = Stretch {
            lines: lines_before + core.start as u64..lines_before + core.end as u64,
            is_last: self.block.is_last,
            runs: self.marks.run_borders(lines_before),
            ..Stretch::default()
        };
        let judging = self.engine.pack.file.judging.as_ref();
        let mut sums = Vec::new();
        if let Some(judging) = judging {
            sums = self.sums_from_end(judging);
            stretch.progress = sums[sums.len() - 1];
            stretch.ending = self.ending();
        }

        // The hits of one signature come in order.
        let mut latest = FxHashMap::default();
        for hit in hits {
            if !core.contains(&hit.first_line) {
                continue;
            }
            let lines_after = core.end - 1 - hit.first_line;
            let measured = sums.get(lines_after).copied().unwrap_or(stretch.progress);
            let most = judging.map_or(0, |judging| judging.most_progress(hit.signature.kind));
            let progress = measured.min(most);
            let kept = stretch.hits.entry(hit.id).or_default();
            let position = self.position_of(hit);
            // A long log has most of its messages in earlier blocks too, and evidence is costly.
            if kept.has_room_for(progress, position)
                && (progress < most
                    || lock(&self.log.timeline).has_room_for(hit.id, most, position))
            {
                self.keep(hit, progress, kept);
            }
            if judging.is_some_and(|judging| judging.can_end_a_run(hit.signature.kind, progress)) {
                latest.insert(hit.id, (hit, progress));
            }
        }
        for (id, (hit, progress)) in latest {
            let kept = stretch.hits.entry(id).or_default();
            kept.insert_latest(self.with_evidence(hit, progress));
        }
        stretch
    }

    /// Adds a hit to `kept`, with its evidence, if it is among the earliest.
    fn keep(&mut self, hit: &Hit, progress: u32, kept: &mut KeptHits) {
        if kept.has_room_for(progress, self.position_of(hit)) {
            kept.insert(self.with_evidence(hit, progress));
        }
    }

    /// A hit in the form in which it is kept.
    fn with_evidence(&mut self, hit: &Hit, progress: u32) -> KeptHit {
        let (start, evidence) = self.evidence_of(hit);
        KeptHit {
            position: self.log.position(self.block, hit.first_line, start),
            last_line: self.block.lines_before + hit.last_line as u64,
            progress,
            evidence,
            excerpt: self.excerpt_of(hit),
        }
    }

    /// A position that orders the hits of one signature. Its column may be too small.
    fn position_of(&self, hit: &Hit) -> Position {
        self.log
            .position(self.block, hit.first_line, hit.searched.start)
    }

    /// The lines around a hit, if they can explain a failure.
    fn excerpt_of(&self, hit: &Hit) -> Option<Excerpt> {
        let is_read = self.engine.pack.file.traces.is_some() && hit.signature.role != Role::Notice;
        is_read.then(|| {
            self.excerpts
                .around(hit.first_line, self.block, &self.log.head)
        })
    }

    /// Keeps the end of the log, if it looks like a trace and no earlier log's does.
    fn keep_tail(&mut self) {
        let earlier = self.observations.tail.as_ref();
        if !self.block.is_last
            || earlier.is_some_and(|&(log, _)| log < self.log.index)
            || !matches!(self.baseline, BaselineUse::None)
        {
            return;
        }
        let Some(tails) = self.engine.tails(&mut self.observations.broken_rules) else {
            return;
        };
        for line in self.block.core.clone().rev().take(TAIL_LINES) {
            let content = self.lines.content(line);
            if tails.iter().any(|tail| tail.is_match(content)) {
                let excerpt = self.excerpts.around(line, self.block, &self.log.head);
                self.observations.tail = Some((self.log.index, excerpt));
                return;
            }
        }
    }

    /// Keeps the end of the log, unless the job is known to have more than a pair of logs.
    fn keep_last_lines(&mut self) {
        let kept = &mut self.observations.last_lines;
        if self.block.is_last && kept.len() < PAIR_OF_LOGS {
            let line = self.block.core.end - 1;
            let excerpt = self.excerpts.around(line, self.block, &self.log.head);
            kept.insert(self.log.index, excerpt);
        }
    }

    /// The progress in the core's last 0, 1, 2... lines. The list ends when more would make no
    /// difference, so most lines of a long log are never weighed.
    fn sums_from_end(&mut self, judging: &Judging) -> Vec<u32> {
        let mut sum: u32 = 0;
        let mut sums = vec![sum];
        for line in self.block.core.clone().rev() {
            if sum >= judging.new_run {
                break;
            }
            let weight = self.marks.weight(line, &mut self.lines);
            sum = sum.saturating_add(weight).min(judging.new_run);
            sums.push(sum);
        }
        sums
    }

    /// The core's last few lines that say something, in order.
    fn ending(&mut self) -> Vec<EndingLine> {
        let mut ending = Vec::new();
        for line in self.block.core.clone().rev() {
            if ending.len() == ENDING_LINES {
                break;
            }
            if self.marks.can_be_ending(line, &mut self.lines) {
                ending.push(EndingLine {
                    line: self.block.lines[line].number,
                    text: self.lines.original(line, line),
                });
            }
        }
        ending.reverse();
        ending
    }

    /// The column at which a hit starts, and its description for the report.
    fn evidence_of(&mut self, hit: &Hit) -> (usize, Evidence) {
        let mut details = hit.details(&mut self.lines);
        add_captures_of_with(hit, &mut details.captures, &mut self.lines, self.caches);
        let evidence = Evidence {
            file: self.log.name.clone(),
            line: self.block.lines[hit.first_line].number,
            end_line: self.block.lines[hit.last_line].number,
            text: self.lines.original(hit.first_line, hit.last_line),
            matched: details.matched,
            captures: details.captures,
            ..Evidence::default()
        };
        (details.start, evidence)
    }

    /// Joins the core to the rest of its log. If that completes the log, records the result.
    fn add_to_timeline(&mut self, stretch: Stretch) {
        let is_only_block = stretch.lines.start == 0 && stretch.is_last;
        let Some(whole) = lock(&self.log.timeline).add(stretch, &self.engine.pack) else {
            return;
        };
        for (id, kept) in whole.hits {
            let all = self.observations.signatures.entry(id).or_default();
            all.kept.merge(kept);
        }
        let summary = LogSummary {
            name: self.log.name.clone(),
            progress: whole.progress,
            last_run: whole.runs.last_run(),
            ending: whole.ending,
        };
        self.observations.logs.insert(self.log.index, summary);
        if is_only_block {
            self.observations.review_ending_later(self.log.index);
        }
    }
}

/// A copy of the block in English, or `None` if it has no translated message.
fn translate(
    engine: &Engine,
    block: &Block,
    candidates: &Candidates,
    observations: &mut Observations,
) -> Option<Block> {
    let lines = candidates.get(&engine.translations_target)?;
    let translations = &engine.pack.file.translations;
    let broken = &mut observations.broken_rules;
    engine
        .translator
        .translate(translations, block, lines, broken)
}

/// Whether a hit of this signature is a sign that something died. The lines before it may say why.
fn shows_a_death(signature: &Signature) -> bool {
    signature.role != Role::Notice
        && !signature.only_if_failed
        && !matches!(signature.kind, Some(MessageKind::Setup | MessageKind::Hint))
}
