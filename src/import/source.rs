//! Where bytes come from, and how they become text: gzip, byte-order marks and UTF-16.

use super::limits;
use crate::error::{Error, Result};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::borrow::Cow;
use std::io::{self, Cursor, Read};

/// A file that can be read from any offset, any number of times.
pub trait Source {
    /// Its name, without any folder.
    fn name(&self) -> &str;
    fn size(&self) -> u64;
    /// Its bytes from `offset` to its end.
    fn open_at(&self, offset: u64) -> io::Result<Box<dyn Read + '_>>;

    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        self.open_at(0)
    }

    /// Whether it came as one of a folder's files, and so may hold no data without being an error.
    fn is_from_folder(&self) -> bool {
        false
    }
}

impl Source for (&str, &[u8]) {
    fn name(&self) -> &str {
        self.0
    }

    fn size(&self) -> u64 {
        self.1.len() as u64
    }

    fn open_at(&self, offset: u64) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(&self.1[offset.min(self.size()) as usize..]))
    }
}

pub type Text<'a> = Box<dyn Read + 'a>;

const EXPORT: &str = "Export the table as CSV or JSON Lines.";

/// Formats that cannot be read, by their first bytes.
const FOREIGN: &[(&[u8], &str, &str)] = &[
    (b"PAR1", "a Parquet file", EXPORT),
    (b"ARROW1", "an Arrow (Feather) file", EXPORT),
    (b"\xd0\xcf\x11\xe0", "an Excel (xls) workbook", "Save the sheet as CSV."),
    (b"SQLite format 3", "an SQLite database", EXPORT),
    (b"%PDF-", "a PDF document", "Paste the table itself, or use the data behind it."),
    (b"\x93NUMPY", "a NumPy array", EXPORT),
    (b"\x89HDF", "an HDF5 file", EXPORT),
    (b"\x89PNG", "an image", "Use the data behind it, as CSV or JSON."),
    (b"\xff\xd8\xff", "an image", "Use the data behind it, as CSV or JSON."),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard", "Unpack it, or use gzip."),
    (b"\xfd7zXZ", "compressed with xz", "Unpack it, or use gzip."),
    (b"7z\xbc\xaf", "a 7-Zip archive", "Unpack it and use the file inside."),
    (b"\xff\xfe\0\0", "UTF-32 text", "Save it as UTF-8."),
    (b"version https://git-lfs", "a Git LFS pointer and not the data", "Run git lfs pull."),
];

/// The source's text, unpacked and without a byte-order mark. UTF-16 comes out as UTF-8; other
/// bytes pass through for [`decode`].
pub fn open_text(source: &dyn Source) -> Result<Text<'_>> {
    if source.size() > limits::INPUT_BYTES {
        return Err(limits::too_large());
    }
    let (mut head, mut rest) = split_head(source.open()?)?;
    if head.starts_with(b"\x1f\x8b") {
        let packed = flate2::read::MultiGzDecoder::new(Cursor::new(head).chain(rest));
        (head, rest) = split_head(Box::new(Unpacked { packed, total: 0 }))?;
    }
    refuse_foreign(&head)?;
    if let Some(encoding) = utf16(&head) {
        let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        return Ok(Box::new(builder.encoding(Some(encoding)).strip_bom(true).build(Cursor::new(head).chain(rest))));
    }
    if head.iter().filter(|&&byte| byte < 9 || (14..26).contains(&byte)).count() * 50 > head.len() + 100 {
        return Err(Error::input("it is binary data, not text").remedy(EXPORT));
    }
    while head.starts_with(BOM) {
        head.drain(..BOM.len());
    }
    Ok(Box::new(Cursor::new(head).chain(rest)))
}

pub const BOM: &[u8] = b"\xef\xbb\xbf";

fn split_head(mut reader: Text<'_>) -> Result<(Vec<u8>, Text<'_>)> {
    let mut head = Vec::new();
    reader.by_ref().take(4096).read_to_end(&mut head)?;
    Ok((head, reader))
}

fn refuse_foreign(head: &[u8]) -> Result<()> {
    let holds = |word: &[u8]| memchr::memmem::find(head, word).is_some();
    let found = if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
        Some(if holds(b"xl/") || holds(b"[Content_Types].xml") {
            ("an Excel (xlsx) workbook, which is a ZIP archive", "Save the sheet as CSV.")
        } else {
            (
                "a ZIP archive",
                "Unpack it, or export its rows as CSV or JSON Lines with a confidence and an outcome each.",
            )
        })
    } else if head.get(257..262) == Some(b"ustar") && head.contains(&0) {
        Some(("a tar archive", "Unpack it and use the file inside."))
    } else {
        FOREIGN.iter().find(|(magic, ..)| head.starts_with(magic)).map(|&(_, what, remedy)| (what, remedy))
    };
    found.map_or(Ok(()), |(what, remedy)| Err(Error::input(format!("it is {what}")).remedy(remedy)))
}

/// UTF-16 shows in its byte-order mark, or in the zero that pads each ASCII character.
fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    let padded = |zero: usize| {
        head.chunks_exact(2).filter(|pair| pair[zero] == 0 && pair[1 - zero] >= 9).count() * 3 > head.len()
    };
    if head.starts_with(b"\xff\xfe") || padded(1) {
        Some(UTF_16LE)
    } else {
        (head.starts_with(b"\xfe\xff") || padded(0)).then_some(UTF_16BE)
    }
}

/// Unpacks gzip up to the input limit.
struct Unpacked<R> {
    packed: R,
    total: u64,
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.packed.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::Other => error,
            _ => io::Error::other(Error::input(format!("its gzip data is cut off or damaged ({error})"))),
        })?;
        self.total += count as u64;
        if self.total > limits::INPUT_BYTES { Err(io::Error::other(limits::too_large())) } else { Ok(count) }
    }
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

/// UTF-8 where the bytes are valid UTF-8, else Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unpacking_stops_at_the_limit() {
        let mut swollen = Unpacked { packed: io::repeat(b' '), total: limits::INPUT_BYTES - 10 };
        assert_eq!(swollen.read(&mut [0; 10]).unwrap(), 10);
        assert_eq!(Error::from(swollen.read(&mut [0; 1]).unwrap_err()), limits::too_large());
    }
}
