//! A source as a stream of text.

use super::bytes::Source;
use crate::error::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Read};

pub type Text<'a> = Box<dyn Read + 'a>;

pub const BOM: &[u8] = b"\xef\xbb\xbf";

/// The source's text without its byte-order mark. UTF-16 that has one comes out as UTF-8; other bytes pass
/// through, and [`crate::text::decode`] takes the few that are kept.
pub fn open_text(source: &dyn Source) -> Result<Text<'_>> {
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source.open()?)))
}

/// Whether the start of a text has too many control characters to be one.
pub fn is_binary(text: &[u8]) -> bool {
    let start = &text[..text.len().min(4096)];
    start.iter().filter(|&&byte| byte < 9 || (14..26).contains(&byte)).count() * 50 > start.len() + 100
}

/// Reads until the buffer is full or the text ends, so that how it arrives changes nothing.
pub fn fill(text: &mut Text<'_>, buffer: &mut [u8]) -> Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match text.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(filled)
}
