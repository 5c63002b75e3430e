//! Finds and marks the prefixes of a line, such as a mail quote or a rank label.

use super::search::Regex;

/// The most prefixes that are marked on one line.
pub(super) const MOST_PREFIXES: usize = 8;

/// The length of each of a line's prefixes. The list ends at the first 0.
#[derive(Clone, Copy, Default)]
pub(super) struct PrefixLengths([u16; MOST_PREFIXES]);

impl PrefixLengths {
    pub(super) fn find(prefix: &Regex, mut line: &str) -> Self {
        let mut lengths = Self::default();
        for length in &mut lengths.0 {
            // A line is folded long before its length could be too large for this type.
            *length = prefix.match_end(line).unwrap_or(0) as u16;
            if *length == 0 {
                break;
            }
            line = line[usize::from(*length)..].trim_ascii_start();
        }
        lengths
    }

    /// Appends the line, with a tab in place of the space after each prefix.
    ///
    /// No prefix is deleted, because what looks like a prefix can be content.
    pub(super) fn push_marked(self, mut line: &str, out: &mut String) {
        for length in self.0.into_iter().take_while(|&length| length > 0) {
            let (prefix, rest) = line.split_at(length.into());
            out.push_str(prefix.trim_ascii_end());
            out.push('\t');
            line = rest.trim_ascii_start();
        }
        out.push_str(line);
    }
}
