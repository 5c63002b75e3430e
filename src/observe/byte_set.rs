//! A set of the characters of normalised text, which are all ASCII.

use regex_syntax::hir::ClassBytes;

use crate::pack::format::text::PLACEHOLDER;

/// Bit `n` says whether the set has the byte `n`.
///
/// A set with one digit has them all, so that it answers alike for all lines of one shape.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ByteSet(u128);

impl ByteSet {
    pub(super) const ALL: Self = Self(u128::MAX);

    pub(super) fn of_class(class: &ClassBytes) -> Self {
        let mut set = Self::default();
        for range in class.iter() {
            set.add(Self::between(range.start(), range.end()));
        }
        set
    }

    /// The bytes from `first` to `last`.
    pub(super) fn between(first: u8, last: u8) -> Self {
        let mut bits = bits_between(first, last);
        let digits = bits_between(b'0', b'9');
        if bits & digits != 0 {
            bits |= digits;
        }
        Self(bits)
    }

    pub(super) fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    /// Whether the set has a byte. One that is not ASCII counts as what normalising makes of it.
    pub(super) fn has(self, byte: u8) -> bool {
        let byte = if byte.is_ascii() {
            byte
        } else {
            PLACEHOLDER as u8
        };
        self.0 >> byte & 1 == 1
    }
}

fn bits_between(first: u8, last: u8) -> u128 {
    let from_first = u128::MAX.unbounded_shl(first.into());
    let after_last = u128::MAX.unbounded_shl(u32::from(last) + 1);
    from_first & !after_last
}
