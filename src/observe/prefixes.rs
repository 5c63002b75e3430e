//! Finds and marks the prefixes of a line, such as a mail quote or a rank label.

use regex_syntax::hir::{Class, Hir, HirKind};

use super::byte_set::ByteSet;
use super::nfa::{self, Haystack};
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

/// The bytes with which a prefix can end, not counting its spaces.
///
/// A wrapped message goes on only at the start of a line, or after one of these bytes.
pub(super) fn last_bytes_of_prefixes(prefixes: &[String]) -> ByteSet {
    // A prefix that does not parse is reported when the prefixes are compiled.
    let Ok(parsed) = nfa::parse(prefixes, Haystack::OneLine) else {
        return ByteSet::ALL;
    };
    let mut last_bytes = ByteSet::default();
    for prefix in &parsed {
        add_last_bytes(prefix, &mut last_bytes);
    }
    last_bytes
}

/// Adds each byte that can be a match's last before its spaces.
///
/// Returns whether a match can be blank. The regex before this one then gives the last byte.
fn add_last_bytes(regex: &Hir, set: &mut ByteSet) -> bool {
    match regex.kind() {
        HirKind::Empty | HirKind::Look(_) => true,
        HirKind::Literal(literal) => match literal.0.trim_ascii_end().last() {
            Some(&last) => {
                set.add(ByteSet::between(last, last));
                false
            }
            None => true,
        },
        HirKind::Class(class) => {
            let bytes = match class {
                Class::Bytes(class) => Some(class.clone()),
                Class::Unicode(class) => class.to_byte_class(),
            };
            let bytes = bytes.as_ref().map_or(ByteSet::ALL, ByteSet::of_class);
            set.add(bytes);
            bytes.has(b' ')
        }
        HirKind::Repetition(repetition) => {
            add_last_bytes(&repetition.sub, set) || repetition.min == 0
        }
        HirKind::Capture(group) => add_last_bytes(&group.sub, set),
        HirKind::Concat(parts) => parts.iter().rev().all(|part| add_last_bytes(part, set)),
        HirKind::Alternation(choices) => {
            let mut can_be_blank = false;
            for choice in choices {
                can_be_blank |= add_last_bytes(choice, set);
            }
            can_be_blank
        }
    }
}

#[cfg(test)]
mod tests {
    use super::last_bytes_of_prefixes;

    #[test]
    fn a_prefix_ends_with_its_last_part_that_need_not_be_blank() {
        let prefixes = [">+ ?", r"a[b ](?:cd|e)?(?: |$)", r"\[7"].map(str::to_owned);
        let set = last_bytes_of_prefixes(&prefixes);
        let bytes: Vec<u8> = (b'!'..=b'~').filter(|&byte| set.has(byte)).collect();
        assert_eq!(bytes, b"0123456789>abde");
    }
}
