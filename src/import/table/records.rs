//! Splits separated text into records, with their line numbers.

use super::cell::Cell;
use crate::error::{Error, Result};
use crate::import::limits;
use crate::import::source::{Text, fill};
use csv_core::ReadRecordResult;

const BUFFER: usize = if cfg!(any(test, fuzzing)) { 64 } else { 1 << 16 };

#[derive(Default)]
pub struct Record {
    pub line: u64,
    pub spans_lines: bool,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    width: usize,
}

impl Record {
    pub fn width(&self) -> usize {
        self.width
    }

    /// A field's bytes; nothing past the last.
    #[inline]
    pub fn field(&self, index: usize) -> &[u8] {
        if index >= self.width {
            b""
        } else {
            &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.width).map(|index| self.field(index).trim_ascii())
    }

    /// Whether its quoted line breaks come with the separators and numbers of whole rows, as when a
    /// stray quote has swallowed some.
    pub fn seems_to_hold_rows(&self, separator: u8, columns: usize) -> bool {
        let text = &self.bytes[..self.width.checked_sub(1).map_or(0, |last| self.ends[last])];
        let breaks = memchr::memchr_iter(b'\n', text).count().max(memchr::memchr_iter(b'\r', text).count());
        let inner = || {
            self.fields()
                .filter(|field| field.contains(&separator))
                .flat_map(|field| field.split(|byte| [separator, b'\n', b'\r'].contains(byte)))
        };
        let numbers = || inner().filter(|piece| Cell::from_text(piece).number().is_some()).count();
        breaks > 0 && memchr::memchr_iter(separator, text).count() >= breaks * (columns - 1) && numbers() >= breaks
    }

    /// Drops the empty fields that lie between aligning spaces.
    fn squeeze(&mut self) {
        let (mut kept, mut last) = (0, 0);
        for index in 0..self.width {
            if self.ends[index] > last {
                last = self.ends[index];
                self.ends[kept] = last;
                kept += 1;
            }
        }
        self.width = kept;
    }
}

pub struct Records<'a> {
    text: Text<'a>,
    parser: csv_core::Reader,
    separator: u8,
    buffer: Vec<u8>,
    at: usize,
    line: u64,
    /// The byte parsed last.
    before: u8,
    in_quotes: bool,
    at_field_start: bool,
    ended: bool,
}

impl<'a> Records<'a> {
    pub fn new(text: Text<'a>, separator: u8) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(separator).build();
        Self {
            text,
            parser,
            separator,
            buffer: Vec::new(),
            at: 0,
            line: 1,
            before: 0,
            in_quotes: false,
            at_field_start: true,
            ended: false,
        }
    }

    /// Reads more text, dropping the spaces that open a field so that a quote after them counts.
    fn refill(&mut self) -> Result<()> {
        self.buffer.resize(BUFFER, 0);
        let filled = fill(&mut self.text, &mut self.buffer)?;
        self.buffer.truncate(filled);
        (self.at, self.ended) = (0, filled == 0);
        self.buffer.retain(|&byte| {
            if self.in_quotes {
                // A quote straight after the closing one is an escaped quote, and opens them again.
                (self.in_quotes, self.at_field_start) = (byte != b'"', byte == b'"');
            } else if self.at_field_start && byte == b' ' && self.separator != b' ' {
                return false;
            } else {
                self.in_quotes = self.at_field_start && byte == b'"';
                self.at_field_start = byte == self.separator || byte == b'\n' || byte == b'\r';
            }
            true
        });
        Ok(())
    }

    /// Reads the next record, and says whether there was one.
    pub fn read(&mut self, record: &mut Record) -> Result<bool> {
        let (mut written, mut taken) = (0, 0);
        (record.width, record.line) = (0, 0);
        loop {
            while self.at == self.buffer.len() && !self.ended {
                self.refill()?;
                taken += BUFFER - self.buffer.len();
                if taken > limits::ROW_BYTES + BUFFER {
                    return Err(limits::row_too_long().at_line(self.line));
                }
            }
            let input = &self.buffer[self.at..];
            let (state, read, wrote, fields) =
                self.parser.read_record(input, &mut record.bytes[written..], &mut record.ends[record.width..]);
            for &byte in &input[..read] {
                if byte == b'\n' || byte == b'\r' {
                    self.line += u64::from(byte == b'\r' || self.before != b'\r');
                } else if record.line == 0 {
                    record.line = self.line;
                }
                self.before = byte;
            }
            (self.at, written, taken) = (self.at + read, written + wrote, taken + read);
            record.width += fields;
            match state {
                _ if written > limits::ROW_BYTES || taken > limits::ROW_BYTES + 2 * BUFFER => {
                    return Err(limits::row_too_long().at_line(record.line.max(1)));
                }
                _ if record.width > limits::COLUMNS => return Err(limits::too_many_columns().at_line(record.line)),
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => record.bytes.resize((written * 2).clamp(256, limits::ROW_BYTES + 1), 0),
                ReadRecordResult::OutputEndsFull => record.ends.resize(record.width * 2 + 16, 0),
                ReadRecordResult::Record if self.ended && self.in_quotes && self.line > record.line + 1 => {
                    let error = Error::input("a quote opens here and is never closed").at_line(record.line);
                    return Err(error.remedy("Close it, or double a quote that belongs to the text."));
                }
                ReadRecordResult::Record => {
                    record.spans_lines = self.line > record.line + u64::from(!self.ended);
                    if self.separator == b' ' {
                        record.squeeze();
                    }
                    return Ok(true);
                }
                ReadRecordResult::End => return Ok(false),
            }
        }
    }
}
