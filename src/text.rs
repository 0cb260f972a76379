//! The bytes of a name or a cell as text.

use encoding_rs::WINDOWS_1252;
use std::borrow::Cow;

/// UTF-8 where the bytes are valid UTF-8, else Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// The lone surrogate that WTF-8 bytes start with.
pub fn surrogate(bytes: &[u8]) -> Option<u16> {
    match *bytes {
        [0xed, high @ 0xa0..=0xbf, low @ 0x80..=0xbf, ..] => {
            Some(0xd000 | u16::from(high & 0x3f) << 6 | u16::from(low & 0x3f))
        }
        _ => None,
    }
}

/// Text for people, with a lone surrogate spelled as its escape so that distinct names stay distinct.
pub fn readable(bytes: &[u8]) -> Cow<'_, str> {
    let mut lone = memchr::memchr_iter(0xed, bytes).filter_map(|at| Some((at, surrogate(&bytes[at..])?))).peekable();
    if lone.peek().is_none() {
        return decode(bytes);
    }
    let (mut text, mut from) = (String::new(), 0);
    for (at, unit) in lone {
        text += &format!("{}\\u{unit:04x}", decode(&bytes[from..at]));
        from = at + 3;
    }
    Cow::Owned(text + &decode(&bytes[from..]))
}

/// The first byte from `at` on that is no digit, looking at eight at a time.
#[inline(always)]
pub fn after_digits(bytes: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    while let Some(chunk) = bytes[at..].first_chunk::<8>() {
        let word = u64::from_le_bytes(*chunk);
        let found = (word.wrapping_sub(ONES * 0x30) | word.wrapping_add(ONES * 0x46) | word) & (ONES << 7);
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at + bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}
