//! Decodes a table's rows into a frame, a block at a time.

use super::table::{RawRow, Table};
use crate::error::Result;
use crate::frame::{BlockBuilder, Cell, Columns, Frame, Kept};
use crate::limits;
use foldhash::HashMap;

/// The first rows of a table are this many, or as many as take this many bytes.
const HEAD_ROWS: u64 = 1000;
const HEAD_BYTES: usize = 8 << 20;

/// One file of a table. Most tables have just one.
pub struct Part<'a> {
    pub name: String,
    pub table: Table<'a>,
    /// Columns that its path gives, each with the value that all its rows have.
    pub constants: Vec<(String, String)>,
}

/// The first rows, from which it is told what a table is for. They go on until one is sound.
pub fn decode_head(parts: &mut [Part<'_>]) -> Result<Frame> {
    decode(parts, true, &mut |_| {})
}

/// All the rows. `after_block` may shrink the columns that are not worth their memory.
pub fn decode_all(parts: &mut [Part<'_>], after_block: &mut dyn FnMut(&mut Frame)) -> Result<Frame> {
    decode(parts, false, after_block)
}

fn decode(parts: &mut [Part<'_>], only_head: bool, after_block: &mut dyn FnMut(&mut Frame)) -> Result<Frame> {
    let (mut frame, mut rows, mut sound_rows) = (Frame::default(), 0, 0);
    let is_in_parts = parts.len() > 1;
    for Part { name, table, constants } in parts {
        frame.begin_part(name);
        let (mut decoder, mut goes_on) = (PartDecoder::new(&mut frame, constants, &table.columns), true);
        let read = table.each(&mut |row, place| {
            (rows, sound_rows) = (rows + 1, sound_rows + u64::from(row.is_ok()));
            match row {
                _ if rows > limits::ROWS => return Err(limits::too_many_rows()),
                Ok(row) => decoder.take(&row),
                Err(bad) => decoder.builder.flaw(bad),
            }
            decoder.builder.end_row(place.line);
            if decoder.builder.is_full() {
                decoder.end_block();
                after_block(decoder.frame);
            }
            goes_on = !only_head || sound_rows == 0 || (rows < HEAD_ROWS && decoder.frame.bytes() < HEAD_BYTES);
            Ok(goes_on)
        });
        read.map_err(|error| if is_in_parts { error.in_file(name) } else { error })?;
        decoder.end_block();
        after_block(&mut frame);
        if !goes_on {
            break;
        }
    }
    Ok(frame)
}

/// Builds the blocks of one part. A block's columns are the part's constants, and then its table's.
struct PartDecoder<'a> {
    frame: &'a mut Frame,
    constants: &'a [(String, String)],
    builder: BlockBuilder,
    /// Where each of a block's columns stands in the frame.
    positions: Vec<usize>,
    /// By name, the columns of earlier parts that this one has not met yet, the first one last.
    earlier: HashMap<String, Vec<usize>>,
}

impl<'a> PartDecoder<'a> {
    fn new(frame: &'a mut Frame, constants: &'a [(String, String)], columns: &Columns) -> Self {
        let mut earlier = HashMap::<String, Vec<usize>>::default();
        for (position, column) in frame.columns.0.iter().enumerate().rev() {
            earlier.entry(column.name.clone()).or_default().push(position);
        }
        let mut decoder = Self { frame, constants, builder: BlockBuilder::default(), positions: Vec::new(), earlier };
        constants.iter().for_each(|(name, _)| decoder.add_column(name));
        columns.0.iter().for_each(|column| decoder.add_column(&column.name));
        decoder
    }

    fn add_column(&mut self, name: &str) {
        let known = self.earlier.get_mut(name).and_then(Vec::pop);
        self.positions.push(known.unwrap_or_else(|| self.frame.columns.push(name)));
        self.builder.widen(self.positions.len());
    }

    /// A call a row lets the browser swap in optimised code in the middle of a file.
    #[inline(never)]
    fn take(&mut self, row: &RawRow<'_>) {
        let first = self.constants.len();
        row.columns.0[self.positions.len() - first..].iter().for_each(|new| self.add_column(&new.name));
        self.frame.decimal_comma |= row.decimal_comma;
        for (column, (_, value)) in self.constants.iter().enumerate() {
            self.builder.set(column, &Cell::from_text(value.as_bytes()));
        }
        for column in row.filled_columns() {
            // Some formats decode a column only if a cell of it is asked for.
            if !matches!(self.frame.columns[self.positions[first + column]].kept, Kept::Nothing) {
                let cell = row.cell(column);
                match cell.is_missing().then(|| row.why_missing(column)).flatten() {
                    Some(cause) => self.builder.explain(first + column, cause),
                    None => self.builder.set(first + column, &cell),
                }
            }
        }
    }

    fn end_block(&mut self) {
        self.builder.finish().into_iter().for_each(|block| self.frame.push(block, &self.positions));
    }
}
