//! Reads the numbers that the pack's forms capture.

/// The most digits in a number. Sums of such numbers cannot overflow.
const MOST_DIGITS: usize = 9;

/// Reads a whole number without a sign.
pub(super) fn number(text: &str) -> Option<u64> {
    let is_plain = text.len() <= MOST_DIGITS && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| is_plain)
}
