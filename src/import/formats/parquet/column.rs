//! Decodes a batch of one column to a JSON list, so that its cells and lists are those of any JSON table.

use super::pages::{Hatch, Pages, damaged};
use super::schema::Leaf;
use super::values::{Spelling, ToJson};
use crate::error::Result;
use crate::import::json::{Node, Tape};
use crate::import::limits;
use crate::import::source::Source;
use crate::import::table::Cell;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::file::metadata::RowGroupMetaData;
use std::ops::Range;

/// How many rows are decoded at a time on the way to a later one.
const SKIPPED_AT_ONCE: usize = 256;

#[derive(Default)]
pub struct Batch {
    json: Vec<u8>,
    tape: Tape,
    /// The token of each row.
    tokens: Vec<u32>,
}

impl Batch {
    #[inline]
    pub fn cell(&self, row: usize) -> Cell<'_> {
        self.tokens.get(row).map_or(Cell::Missing, |&token| Cell::from_json(self.tape.root(&self.json).at(token)))
    }
}

/// One column of one row group.
pub struct ColumnChunk<'a> {
    reader: ColumnReader,
    feed: Feed<'a>,
    next_row: usize,
}

/// What decoding needs whatever the type of the values.
struct Feed<'a> {
    pages: Pages<'a>,
    hatch: Hatch,
    lists: &'a [i16],
    /// The definition level of a value that is there.
    present: i16,
    spelling: Spelling,
}

impl<'a> ColumnChunk<'a> {
    pub fn open(source: &'a dyn Source, group: &'a RowGroupMetaData, leaf: &'a Leaf) -> Result<Self> {
        let metadata = group.columns().get(leaf.index).ok_or_else(|| damaged("a row group lacks it"))?;
        let (descriptor, hatch) = (metadata.column_descr_ptr(), Hatch::default());
        let feed = Feed {
            pages: Pages::new(source, metadata)?,
            hatch: hatch.clone(),
            lists: &leaf.lists,
            present: descriptor.max_def_level(),
            spelling: Spelling::of(&descriptor),
        };
        Ok(Self { reader: get_column_reader(descriptor, Box::new(hatch)), feed, next_row: 0 })
    }

    /// These rows, which must not lie before those read last.
    pub fn read(&mut self, rows: Range<usize>) -> Result<Batch> {
        while self.next_row < rows.start {
            self.json((rows.start - self.next_row).min(SKIPPED_AT_ONCE))?;
        }
        let mut batch = Batch { json: self.json(rows.len())?, ..Batch::default() };
        batch.tokens = batch.tape.whole(&batch.json).into_iter().flat_map(Node::items).map(Node::index).collect();
        if batch.tokens.len() == rows.len() {
            Ok(batch)
        } else {
            Err(damaged("it has another number of rows than the file"))
        }
    }

    fn json(&mut self, rows: usize) -> Result<Vec<u8>> {
        self.next_row += rows;
        match &mut self.reader {
            ColumnReader::BoolColumnReader(reader) => self.feed.json(reader, rows),
            ColumnReader::Int32ColumnReader(reader) => self.feed.json(reader, rows),
            ColumnReader::Int64ColumnReader(reader) => self.feed.json(reader, rows),
            ColumnReader::Int96ColumnReader(reader) => self.feed.json(reader, rows),
            ColumnReader::FloatColumnReader(reader) => self.feed.json(reader, rows),
            ColumnReader::DoubleColumnReader(reader) => self.feed.json(reader, rows),
            ColumnReader::ByteArrayColumnReader(reader) => self.feed.json(reader, rows),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => self.feed.json(reader, rows),
        }
    }
}

/// Parquet's record of nesting. Each entry is a value, a null or an empty list.
#[derive(Default)]
struct Levels {
    /// How many of the optional fields and lists around it are there. Empty if all must be.
    definition: Vec<i16>,
    /// How many of the lists around it go on from the entry before. Empty if there are no lists.
    repetition: Vec<i16>,
    entries: usize,
}

impl Feed<'_> {
    fn json<T: DataType<T: ToJson>>(&mut self, reader: &mut ColumnReaderImpl<T>, mut rows: usize) -> Result<Vec<u8>> {
        let (mut levels, mut values) = (Levels::default(), Vec::new());
        loop {
            let read =
                reader.read_records(rows, Some(&mut levels.definition), Some(&mut levels.repetition), &mut values);
            let (records, _, entries) = read.map_err(|_| damaged("a page cannot be decoded"))?;
            (rows, levels.entries) = (rows.saturating_sub(records), levels.entries + entries);
            if levels.entries > limits::ROW_BYTES {
                return Err(limits::row_too_long());
            }
            if rows == 0 || self.pages.are_finished() {
                break;
            }
            self.hatch.put(self.pages.read()?, self.pages.are_finished());
        }
        let (mut values, spelling) = (values.iter(), self.spelling);
        self.assemble(&levels, &mut |json| values.next().into_iter().for_each(|value| value.write(spelling, json)))
    }

    fn assemble(&self, levels: &Levels, write_value: &mut dyn FnMut(&mut Vec<u8>)) -> Result<Vec<u8>> {
        let (mut json, mut open) = (b"[".to_vec(), 0);
        for entry in 0..levels.entries {
            let defined = levels.definition.get(entry).copied().unwrap_or(self.present);
            let continued = levels.repetition.get(entry).map_or(0, |&level| level as usize).min(open);
            json.extend(std::iter::repeat_n(b']', open - continued).chain((entry > 0).then_some(b',')));
            open = continued;
            while self.lists.get(open).is_some_and(|&level| defined >= level) {
                json.push(b'[');
                open += 1;
            }
            match self.lists.get(open) {
                None if defined == self.present => write_value(&mut json),
                Some(&level) if defined == level - 1 => json.extend(b"[]"),
                _ => json.extend(b"null"),
            }
            if json.len() as u64 > limits::HELD_BYTES {
                return Err(limits::row_too_long());
            }
        }
        json.extend(std::iter::repeat_n(b']', open + 1));
        Ok(json)
    }
}
