//! Names the questions whose answers can be remembered for a shape.

use std::sync::atomic::{AtomicU32, Ordering};

/// A question about a line, such as whether a certain regex matches it.
///
/// It has a number of its own if the line's digits cannot change the answer.
#[derive(Clone, Copy)]
pub(super) struct Question(pub(super) Option<u32>);

impl Question {
    pub(super) fn new(ignores_digits: bool) -> Self {
        Self(ignores_digits.then(new_number))
    }

    pub(super) fn ignores_digits(self) -> bool {
        self.0.is_some()
    }
}

/// A number that no other question has.
pub(super) fn new_number() -> u32 {
    static NEXT_NUMBER: AtomicU32 = AtomicU32::new(0);
    NEXT_NUMBER.fetch_add(1, Ordering::Relaxed)
}
