//! Learns from one block of a good run, or finds the new lines in one block of another run.

use super::baseline::{Baseline, Form, ListedLine, NewLines, keep_first_forms};
use super::hit::Hit;
use super::log_info::LogInfo;
use super::marks::Marks;
use super::normalise::Lines;
use crate::report::NewLine;

/// Remembers the lines and the hits of a block's core.
pub(super) fn learn(hits: &[Hit], lines: &mut Lines, baseline: &mut Baseline) {
    for line in lines.block.core.clone() {
        baseline.add_line(Form::of(lines.content(line)));
    }
    for hit in hits {
        if lines.block.core.contains(&hit.first_line) {
            baseline.add_hit(hit.id, form_of_hit(hit, lines));
        }
    }
}

/// The form of all the lines of a hit.
pub(super) fn form_of_hit(hit: &Hit, lines: &mut Lines) -> Form {
    let mut content = String::new();
    for line in hit.first_line..=hit.last_line {
        content += lines.content(line);
        content.push(' ');
    }
    Form::of(&content)
}

/// Adds the lines of a block's core that the good run did not print.
pub(super) fn find_new_lines(
    baseline: &Baseline,
    log: &LogInfo,
    lines: &mut Lines,
    marks: &mut Marks,
    new_lines: &mut NewLines,
) {
    let block = lines.block;
    let mut first = Vec::new();
    for line in block.core.clone() {
        let form = Form::of(lines.content(line));
        if !baseline.has_line(form) && marks.can_be_ending(line, lines) {
            first.push((line, form));
        }
    }
    new_lines.count += first.len() as u64;

    let mut last: Vec<(usize, Form)> = first.iter().rev().copied().collect();
    keep_first_forms(&mut first, |&(_, form)| form);
    keep_first_forms(&mut last, |&(_, form)| form);
    let mut listed = Vec::new();
    for (line, form) in first.into_iter().chain(last) {
        listed.push(ListedLine {
            position: log.position(block, line, 0),
            form,
            line: NewLine {
                file: log.name.clone(),
                line: block.lines[line].number,
                text: lines.original(line, line),
            },
        });
    }
    new_lines.offer(listed);
}
