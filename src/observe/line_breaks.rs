//! Finds the line breaks in a text.
//!
//! Lines are short, so starting a search for each would cost more than the searches themselves.
//! Here, one comparison of many bytes finds all the breaks among them.

use wide::u8x16;

/// How many bytes are compared before their breaks are visited. Each has one bit of a `u64`.
const CHUNK: usize = 64;

/// Calls `visit` with the offset of each line feed and carriage return, in order.
#[inline]
pub(super) fn for_each_line_break(text: &[u8], mut visit: impl FnMut(usize)) {
    let (chunks, rest) = text.as_chunks::<CHUNK>();
    let mut last_chunk = [0; CHUNK];
    last_chunk[..rest.len()].copy_from_slice(rest);
    for (index, chunk) in chunks.iter().chain([&last_chunk]).enumerate() {
        let mut breaks = breaks_in(chunk);
        while breaks != 0 {
            visit(index * CHUNK + breaks.trailing_zeros() as usize);
            // This clears the lowest bit that is set.
            breaks &= breaks - 1;
        }
    }
}

/// A number whose bit `n` says whether byte `n` is a line break.
#[inline]
fn breaks_in(chunk: &[u8; CHUNK]) -> u64 {
    let mut breaks = 0;
    for (index, &bytes) in chunk.as_chunks::<16>().0.iter().enumerate() {
        let bytes = u8x16::from_array(bytes);
        let is_break = bytes.simd_eq(u8x16::splat(b'\n')) | bytes.simd_eq(u8x16::splat(b'\r'));
        breaks |= u64::from(is_break.to_bitmask()) << (16 * index);
    }
    breaks
}

#[cfg(test)]
mod tests {
    use super::for_each_line_break;

    #[test]
    fn every_break_is_found_in_a_text_of_any_length() {
        let text = b"a\r\n\x8a\0step\n".repeat(20);
        for length in 0..text.len() {
            let mut found = Vec::new();
            for_each_line_break(&text[..length], |offset| found.push(offset));
            let expected: Vec<_> = memchr::memchr2_iter(b'\n', b'\r', &text[..length]).collect();
            assert_eq!(found, expected);
        }
    }
}
