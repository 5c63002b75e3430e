//! Reads how far the work had got, from progress bars and from counters such as "epoch 3 of 50".

use std::collections::BTreeMap;

use super::number::number;
use super::remark::Remark;
use crate::explain::traces::{FrameFields, TraceRegexes};
use crate::observe::ExcerptLine;
use crate::pack::format::context::ContextRules;
use crate::pack::format::model::Pattern;

/// The fewest seconds that a bar must have run and have left, for its estimate to be given.
const SHORTEST_ESTIMATE: u64 = 10;
/// The fewest seconds that a bar must have run to be taken for the whole job.
const SHORTEST_JOB: u64 = 300;
/// The lowest count from which the pace of a run is estimated.
const LOWEST_PACED_COUNT: u64 = 3;

/// One line's progress bar. Times are in seconds.
#[derive(Clone, Copy)]
struct BarState {
    /// The index of the line.
    index: usize,
    done: u64,
    total: u64,
    elapsed: u64,
    left: Option<u64>,
}

impl BarState {
    fn whole(&self) -> u64 {
        self.elapsed + self.left.unwrap_or(0)
    }
}

/// One line's counter.
struct CounterState {
    /// The index of the line.
    index: usize,
    word: String,
    done: u64,
    total: Option<u64>,
}

/// Says how far the outermost loop that the lines show had got.
pub(super) fn remark(
    rules: &ContextRules,
    regexes: &TraceRegexes,
    lines: &[ExcerptLine],
) -> Option<Remark> {
    let slowest = slowest_bar(rules, regexes, lines);
    let bar_index = slowest.map(|(bar, _)| bar.index);
    let counts = rules
        .counters
        .iter()
        .map(|form| counts_of(form, regexes, lines))
        .find(|counts| is_counting(counts, bar_index));
    let Some((bar, has_restarted)) = slowest else {
        return counts.map(|counts| about_counter(&counts, lines));
    };
    // In "Epoch 7: 40/900", the bar is that of one epoch.
    let has_outer_label = counts
        .iter()
        .flatten()
        .any(|count| count.index == bar.index && count.done.abs_diff(bar.done) > 1);
    match counts {
        Some(counts) if has_restarted || has_outer_label => Some(about_counter(&counts, lines)),
        _ => Some(about_bar(bar, has_restarted, lines)),
    }
}

/// The unfinished bar with the longest estimate, and whether it has started more than once.
fn slowest_bar(
    rules: &ContextRules,
    regexes: &TraceRegexes,
    lines: &[ExcerptLine],
) -> Option<(BarState, bool)> {
    // Labels change from line to line, so bars are told apart by their totals.
    let mut by_total: BTreeMap<u64, Vec<BarState>> = BTreeMap::new();
    for (index, line) in lines.iter().enumerate() {
        let mut forms = rules.bars.iter();
        let found = forms.find_map(|form| regexes.search(form, &line.text));
        if let Some(bar) = found.and_then(|(_, fields)| read_bar(index, &fields)) {
            by_total.entry(bar.total).or_default().push(bar);
        }
    }
    by_total
        .values()
        .map(|states| standing_of(states))
        .filter(|(bar, _)| bar.done < bar.total)
        .max_by_key(|(bar, _)| (bar.whole(), bar.index))
}

fn read_bar(index: usize, fields: &FrameFields) -> Option<BarState> {
    Some(BarState {
        index,
        done: number(fields.get("done")?)?,
        total: number(fields.get("total")?)?,
        elapsed: seconds(fields.get("elapsed")?)?,
        left: fields.get("left").and_then(|left| seconds(left)),
    })
}

/// The state that counts among those of one total, and whether that bar has started again.
fn standing_of(states: &[BarState]) -> (BarState, bool) {
    let mut has_restarted = false;
    let mut is_shared = false;
    for (earlier, later) in states.iter().zip(&states[1..]) {
        if later.done < earlier.done {
            // If the count falls and the clock does not, the bar is another task's.
            if later.elapsed * 2 > earlier.elapsed {
                is_shared = true;
            } else {
                has_restarted = true;
            }
        }
    }
    let last = states[states.len() - 1];
    if has_restarted || !is_shared || last.done >= last.total {
        return (last, has_restarted);
    }
    // The slowest task, in the last tenth of the time.
    let recent = states
        .iter()
        .filter(|bar| bar.elapsed * 10 >= last.elapsed * 9);
    let slowest = recent.max_by_key(|bar| (bar.whole(), bar.index));
    (*slowest.unwrap_or(&last), false)
}

fn about_bar(bar: BarState, has_restarted: bool, lines: &[ExcerptLine]) -> Remark {
    let left = bar.left.unwrap_or(0);
    let name = if has_restarted {
        "inner_bar"
    } else if bar.done == 0 {
        "new_bar"
    } else if bar.elapsed.min(left) < SHORTEST_ESTIMATE {
        "short_bar"
    } else {
        "bar"
    };
    let remark = Remark::new(name)
        .text("line", lines[bar.index].number)
        .text("done", bar.done)
        .text("total", bar.total)
        .duration("elapsed", bar.elapsed)
        .duration("left", left);
    if bar.elapsed < SHORTEST_JOB {
        return remark;
    }
    remark.duration("whole", bar.whole())
}

fn counts_of(form: &Pattern, regexes: &TraceRegexes, lines: &[ExcerptLine]) -> Vec<CounterState> {
    let mut counts = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if let Some((_, fields)) = regexes.search(form, &line.text)
            && let Some(word) = fields.get("word")
            && let Some(done) = fields.get("done").and_then(|done| number(done))
        {
            let total = fields.get("total").and_then(|total| number(total));
            counts.push(CounterState {
                index,
                word: word.to_lowercase(),
                done,
                total: total.filter(|&total| total >= done),
            });
        }
    }
    counts
}

/// Whether some counts are of work, and are not a setting that the program printed.
fn is_counting(counts: &[CounterState], bar_index: Option<usize>) -> bool {
    let labels_the_bar = counts.iter().any(|count| Some(count.index) == bar_index);
    labels_the_bar || steps(counts).any(|(earlier, later)| later > earlier)
}

/// Each count with the next one.
fn steps(counts: &[CounterState]) -> impl Iterator<Item = (u64, u64)> {
    counts.windows(2).map(|pair| (pair[0].done, pair[1].done))
}

fn about_counter(counts: &[CounterState], lines: &[ExcerptLine]) -> Remark {
    let last = &counts[counts.len() - 1];
    let is_steady =
        last.done >= LOWEST_PACED_COUNT && steps(counts).all(|(earlier, later)| later >= earlier);
    let remark = match last.total {
        None if is_steady => Remark::new("steady_count"),
        None => Remark::new("count"),
        Some(total) if !is_steady => Remark::new("count_of").text("total", total),
        Some(total) if total == last.done => Remark::new("last_count").text("total", total),
        Some(total) => {
            let tenths = (total * 10).div_ceil(last.done);
            Remark::new("steady_count_of")
                .text("total", total)
                .text("factor", format!("{}.{}", tenths / 10, tenths % 10))
        }
    };
    remark
        .text("line", lines[last.index].number)
        .text("word", &last.word)
        .text("done", last.done)
}

/// Reads `MM:SS` or `H:MM:SS`.
fn seconds(clock: &str) -> Option<u64> {
    let mut sum = 0;
    for part in clock.splitn(3, ':') {
        sum = sum * 60 + number(part)?;
    }
    Some(sum)
}
