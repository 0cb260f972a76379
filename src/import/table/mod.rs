//! Any accepted file as rows of cells. Every audit that reads a table reads it through here.

mod cell;
mod columns;
mod dialect;
mod flatten;
mod json_rows;
mod layout;
mod records;
mod row;
mod spelling;
pub mod spread;

pub use cell::Cell;
pub use columns::{Columns, Preview, Profile};
pub use dialect::Dialect;
pub use layout::Layout;
pub use row::Row;
pub use spelling::{Number, list_number};

use super::json::Node;
use super::limits;
use super::notice::{BadRow, Place};
use super::source::{Source, decode, open_text};
use crate::error::{Error, Result};
use flatten::Flattener;
use records::{Record, Records};
use row::Values;

pub enum Format {
    Separated(Dialect),
    Json(Layout),
}

/// What a tool's own format says that its columns mean, each by its name. An ordinary table says nothing.
#[derive(Clone, Default)]
pub struct Meaning {
    /// The confidence in the chosen answer. The first that holds any number is the default.
    pub confidence: Vec<String>,
    /// Whether the answer was right. With several, the reviewer is asked.
    pub outcome: Vec<String>,
    /// Gives a series for each of its values.
    pub series: Option<String>,
    /// Is equal in two files only for the same item.
    pub item: Option<String>,
    /// Counts the repeats of one item.
    pub repeat: Option<String>,
    /// The name of the file's series, such as the model's.
    pub series_name: Option<String>,
    /// The one task that the file holds, which is its class when files are pooled.
    pub task: Option<String>,
    /// Whether it is one of the files of a single run, which are pooled unasked.
    pub part_of_run: bool,
    /// What to tell the reviewer if no row has a confidence.
    pub without_confidence: Option<String>,
}

pub struct Table<'a> {
    source: &'a dyn Source,
    format: Format,
    flattener: Flattener,
    pub columns: Columns,
    pub preview: Preview,
    /// Where, in the latest pass, a quoted field seemed to hold whole rows.
    pub doubtful: Vec<u64>,
    pub meaning: Meaning,
}

pub type Visit<'a> = dyn FnMut(Result<Row<'_>, BadRow>, Place) -> Result<bool> + 'a;

impl<'a> Table<'a> {
    pub fn new(source: &'a dyn Source, format: Format) -> Self {
        let mut columns = Columns::default();
        if let Format::Separated(dialect) = &format {
            dialect.header.iter().for_each(|name| _ = columns.push(name));
        }
        Self {
            source,
            format,
            flattener: Flattener::new(),
            columns,
            preview: Preview::default(),
            doubtful: Vec::new(),
            meaning: Meaning::default(),
        }
    }

    pub fn describe(&self) -> String {
        match &self.format {
            Format::Separated(dialect) => dialect.describe(),
            Format::Json(layout) => layout.describe(),
        }
    }

    /// Gives each JSON row whole, for a format whose every line must be one object.
    pub fn each_line(&self, mut take: impl FnMut(Result<Node<'_>, BadRow>, Place) -> Result<()>) -> Result<()> {
        let Format::Json(layout) = &self.format else {
            return Err(Error::unclear("it is a table of text, and this audit needs one JSON object a line")
                .remedy(self.columns.found()));
        };
        let mut place = Place::default();
        json_rows::each(self.source, layout, true, &mut |node, line| take(node, place.advance(line)?).map(|()| true))
    }

    /// Whether a later row may bring a column that the first rows lack.
    pub fn may_gain_columns(&self) -> bool {
        matches!(self.format, Format::Json(_))
    }

    /// Gives `visit` each row from the first, for as long as it answers true.
    pub fn each(&mut self, visit: &mut Visit<'_>) -> Result<()> {
        let Self { source, format, flattener, columns, doubtful, .. } = self;
        doubtful.clear();
        let mut place = Place::default();
        match format {
            Format::Json(layout) => json_rows::each(*source, layout, false, &mut |node, line| {
                let place = place.advance(line)?;
                if let Ok(node) = node {
                    flattener.take(node, columns);
                }
                visit(
                    node.map(|node| Row {
                        place,
                        columns,
                        values: Values::Json(node, flattener),
                        decimal_comma: false,
                    }),
                    place,
                )
            }),
            Format::Separated(dialect) => {
                let (mut records, mut record) =
                    (Records::new(open_text(*source)?, dialect.separator), Record::default());
                for _ in 0..dialect.above_rows {
                    records.read(&mut record)?;
                }
                let mut spacers = Place::default();
                while records.read(&mut record)? {
                    if is_spacer(&record, dialect) {
                        spacers.advance(0)?;
                        continue;
                    }
                    let place = place.advance(record.line)?;
                    if record.spans_lines && record.seems_to_hold_rows(dialect.separator, columns.len().max(1)) {
                        doubtful.push(record.line);
                    }
                    let row = if record.fields().skip(columns.len()).all(<[u8]>::is_empty) {
                        Ok(Row {
                            place,
                            columns,
                            values: Values::Separated(&record),
                            decimal_comma: dialect.decimal_comma,
                        })
                    } else {
                        Err(BadRow::whole("has more fields than the header"))
                    };
                    if !visit(row, place)? {
                        break;
                    }
                }
                Ok(())
            }
        }
    }
}

impl Place {
    fn advance(&mut self, line: u64) -> Result<Self> {
        *self = Self { line, row: self.row + 1 };
        if self.row > limits::ROWS { Err(limits::too_many_rows()) } else { Ok(*self) }
    }
}

/// A blank row, a ruled line, or the header again where files were joined.
fn is_spacer(record: &Record, dialect: &Dialect) -> bool {
    let ruled = |field: &[u8]| {
        field.is_empty() || field == b"\x1a" || (field.len() > 1 && field.iter().all(|byte| b"-:=+".contains(byte)))
    };
    let heads = |(field, name): (&[u8], &String)| decode(field).trim_start_matches('\u{feff}') == name;
    record.fields().all(ruled)
        || (record.width() == dialect.header.len() && record.fields().zip(&dialect.header).all(heads))
}
