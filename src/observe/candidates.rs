//! Finds the lines of a block that each target may match.
//!
//! The prefilter searches each shape once. What it found there holds for every line of that shape.

use std::collections::BTreeMap;
use std::ops::Range;

use super::block::Block;
use super::engine::Engine;
use super::line_ranges::LineRanges;
use super::phrase::{LastBytes, Wrapping, last_byte_of};
use super::prefilter::{PhraseSighting, Prefilter};
use super::shapes::Shapes;
use super::translate::has_foreign_letter;

/// For each target that has any, the lines that may hold a part of its match.
pub(super) type Candidates = BTreeMap<u32, LineRanges>;

/// The phrases that each known shape may have.
#[derive(Default)]
pub(super) struct KnownSightings {
    /// The sightings in all shapes. Each has the bytes with which the line above it may end.
    all: Vec<(PhraseSighting, LastBytes)>,
    by_shape: Vec<ShapeSummary>,
    /// For each target, its lines in the block at hand. All are empty between two blocks.
    lines_by_target: Vec<LineRanges>,
}

/// What is needed to pass over most lines of a shape at once.
struct ShapeSummary {
    /// Where its sightings are in `all`.
    sightings: Range<u32>,
    /// The bytes with which the line above may end, for any of its sightings.
    last_bytes_above: LastBytes,
    last_byte: LastBytes,
    has_foreign_letter: bool,
}

impl KnownSightings {
    /// The candidates in the block that `shapes` read last. All its shapes must have been searched.
    pub(super) fn candidates(
        &mut self,
        engine: &Engine,
        block: &Block,
        shapes: &Shapes,
    ) -> Candidates {
        self.lines_by_target
            .resize_with(engine.target_count, LineRanges::default);
        let mut next_last_byte = LastBytes::MAX;
        for (line, &shape) in shapes.of_line.iter().enumerate() {
            let summary = &self.by_shape[shape as usize];
            let last_byte = std::mem::replace(&mut next_last_byte, summary.last_byte);
            if summary.has_foreign_letter {
                self.lines_by_target[engine.translations_target as usize].push(line..line + 1);
            }
            if summary.last_bytes_above & last_byte == 0 {
                continue;
            }
            let Range { start, end } = summary.sightings;
            for (sighting, last_bytes_above) in &self.all[start as usize..end as usize] {
                if last_bytes_above & last_byte == 0 {
                    continue;
                }
                let phrase = &engine.prefilter.phrases[sighting.phrase as usize];
                if sighting.wrapping != Wrapping::default() {
                    let above = shapes.text_of_line(line.wrapping_sub(1));
                    let below = shapes.text_of_line(line + 1);
                    if !phrase.may_be_wrapped(&sighting.wrapping, above, below) {
                        continue;
                    }
                }
                for &target in &phrase.targets {
                    self.lines_by_target[target as usize].push(line..line + 1);
                }
            }
        }

        let mut candidates = Candidates::new();
        for (target, lines) in (0..).zip(&mut self.lines_by_target) {
            if !lines.0.is_empty() {
                candidates.insert(target, std::mem::take(lines));
            }
        }
        for &target in &engine.unfiltered {
            let mut all_lines = LineRanges::default();
            all_lines.push(0..block.lines.len());
            candidates.insert(target, all_lines);
        }
        candidates
    }

    /// Runs the prefilter on the shapes that it has not seen.
    pub(super) fn search_new_shapes(
        &mut self,
        engine: &Engine,
        prefilter: &Prefilter,
        shapes: &Shapes,
    ) {
        let first_new = self.by_shape.len();
        if first_new == shapes.known.lines.len() {
            return;
        }
        for shape in first_new..shapes.known.lines.len() {
            self.by_shape.push(ShapeSummary {
                sightings: 0..0,
                last_bytes_above: 0,
                last_byte: last_byte_of(shapes.known.raw(shape)),
                has_foreign_letter: has_foreign_letter(shapes.known.raw(shape)),
            });
        }
        let (sightings, comparisons) = prefilter.search(&shapes.known, first_new);
        engine.prefilter.count(comparisons, shapes.known.bytes());
        for sighting in sightings {
            let phrase = &engine.prefilter.phrases[sighting.phrase as usize];
            let last_bytes_above = phrase.last_bytes_above(&sighting.wrapping);
            let summary = &mut self.by_shape[sighting.line as usize];
            summary.last_bytes_above |= last_bytes_above;
            if summary.sightings.is_empty() {
                summary.sightings.start = self.all.len() as u32;
            }
            self.all.push((sighting, last_bytes_above));
            summary.sightings.end = self.all.len() as u32;
        }
    }

    /// How many sightings are remembered.
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    /// Forgets all sightings, and keeps the memory for this many.
    pub(super) fn clear(&mut self, capacity: usize) {
        self.all.clear();
        self.all.shrink_to(capacity);
        self.by_shape.clear();
    }
}
