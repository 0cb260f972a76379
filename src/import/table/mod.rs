//! Any accepted file as rows of cells. Every audit that reads a table reads it through here.

mod cell;
mod columns;
mod dialect;
mod flatten;
mod json_rows;
mod layout;
mod records;
mod row;
mod scale;

pub use cell::{Cell, list_number};
pub use columns::{Columns, Profile};
pub use dialect::Dialect;
pub use layout::Layout;
pub use row::Row;
pub use scale::{Scale, Spreads};

use super::json::Node;
use super::limits;
use super::notice::{BadRow, Notice, Place, Skips, cut_short, listed};
use super::source::{Source, decode, open_text};
use crate::error::{Error, Result};
use crate::options::{Options, catalogue};
use flatten::Flattener;
use records::{Record, Records};
use row::{Filter, Values};
use serde::{Deserialize, Serialize};

/// Rows that are profiled to choose the columns, and rows that the column picker shows.
const PROFILED: u64 = 1000;
const SHOWN: usize = 6;
/// More passes than any plan needs to settle.
const PASSES: usize = 6;

pub enum Format {
    Separated(Dialect),
    Json(Layout),
}

/// The top of a table, for the column picker.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// An event log shows no rows. It offers its projects.
    pub projects: Vec<String>,
}

pub struct Table<'a> {
    source: &'a dyn Source,
    format: Format,
    flattener: Flattener,
    pub columns: Columns,
    pub preview: Preview,
    /// Where, in the latest pass, a quoted field seemed to hold whole rows.
    doubtful: Vec<u64>,
}

/// Why a reader did not take a row.
pub enum Refusal {
    Row(BadRow),
    File(Error),
}

impl From<BadRow> for Refusal {
    fn from(bad: BadRow) -> Self {
        Self::Row(bad)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::File(error)
    }
}

/// What a pass over the rows left out.
#[derive(Default)]
pub struct Pass {
    pub skips: Skips,
    rows: u64,
    filtered_out: u64,
    filters: Vec<String>,
    doubtful: Vec<u64>,
}

impl Pass {
    /// The refusal of a table that gave nothing.
    pub fn nothing_usable(&self, columns: &Columns) -> Error {
        let cause = match self.skips.main_cause() {
            Some(cause) => format!("no row is usable: {cause}"),
            None if self.rows == 0 => "it is empty: there are no rows".to_owned(),
            None if self.filtered_out == self.rows => format!("no row matches --where {}", listed(&self.filters)),
            None => "no row is usable".to_owned(),
        };
        Error::unclear(cause).remedy(columns.found())
    }

    pub fn into_notices(self) -> impl Iterator<Item = Notice> {
        let message = format!(
            "{} of {} rows do not match {} and were left out.",
            self.filtered_out,
            self.rows,
            listed(&self.filters)
        );
        let filtered = (self.filtered_out > 0).then(|| Notice::new("rows_filtered", message).times(self.filtered_out));
        let message = "A quoted field runs over several lines that look like rows. If its quote is a stray one, those rows were not read.";
        let swallowed = (!self.doubtful.is_empty()).then(|| Notice::new("rows_in_quotes", message).at(&self.doubtful));
        swallowed.into_iter().chain(self.skips.into_notices()).chain(filtered)
    }
}

type Visit<'a> = dyn FnMut(Result<Row<'_>, BadRow>, Place) -> Result<bool> + 'a;

impl<'a> Table<'a> {
    /// Reads the first rows, to learn the columns.
    pub fn open(source: &'a dyn Source, format: Format) -> Result<Self> {
        let mut columns = Columns::default();
        if let Format::Separated(dialect) = &format {
            dialect.header.iter().for_each(|name| _ = columns.push(name));
        }
        let mut table = Self {
            source,
            format,
            flattener: Flattener::new(),
            columns,
            preview: Preview::default(),
            doubtful: Vec::new(),
        };
        let (mut profiles, mut rows, mut pass) = (Vec::<Profile>::new(), Vec::new(), Pass::default());
        table.each(&mut |row, place| {
            match row {
                Ok(row) => {
                    profiles.resize(row.columns.len(), Profile::default());
                    profiles.iter_mut().enumerate().for_each(|(column, profile)| profile.add(&row.cell(column)));
                    if rows.len() < SHOWN {
                        rows.push((0..profiles.len()).map(|column| cut_short(&row.cell(column).text(), 40)).collect());
                    }
                }
                Err(bad) => pass.skips.add(bad, place),
            }
            Ok(place.row < PROFILED)
        })?;
        if rows.is_empty() {
            return Err(pass.nothing_usable(&table.columns));
        }
        table.columns.0.iter_mut().zip(profiles).for_each(|(column, profile)| column.profile = profile);
        table.preview = Preview {
            columns: table.columns.0.iter().map(|column| column.name.clone()).collect(),
            rows,
            projects: Vec::new(),
        };
        Ok(table)
    }

    pub fn describe(&self) -> String {
        match &self.format {
            Format::Separated(dialect) => dialect.describe(),
            Format::Json(layout) => layout.describe(),
        }
    }

    /// Chooses columns with `plan`, then gives each row that passes `--where` to `take`.
    ///
    /// A JSON field can first appear anywhere, and a scale shows only in the whole column. So `plan` is
    /// asked again with what the pass gathered, and if it changes its mind the rows are read again.
    pub fn read<P: PartialEq, S: Default>(
        &mut self,
        options: &Options,
        plan: impl Fn(&Columns, Option<&S>) -> Result<P>,
        take: impl Fn(&P, &mut S, &Row<'_>) -> Result<(), Refusal>,
    ) -> Result<(P, S, Pass)> {
        let filters = options.texts(&catalogue::WHERE);
        let plan = |columns: &Columns, seen: Option<&S>| Ok((plan(columns, seen)?, Filter::new(&filters, columns)?));
        let mut chosen: Result<_> = plan(&self.columns, None);
        if chosen.is_err() && matches!(self.format, Format::Json(_)) {
            self.each(&mut |_, _| Ok(true))?;
            chosen = plan(&self.columns, None);
        }
        let mut chosen = chosen?;
        for _ in 0..PASSES {
            let (mut state, mut pass) = (S::default(), Pass { filters: filters.clone(), ..Pass::default() });
            self.each(&mut |row, place| {
                pass.rows += 1;
                let taken = row.map_err(Refusal::Row).and_then(|row| {
                    let kept = chosen.1.keeps(&row);
                    pass.filtered_out += u64::from(!kept);
                    if kept { take(&chosen.0, &mut state, &row) } else { Ok(()) }
                });
                match taken {
                    Ok(()) => {}
                    Err(Refusal::Row(bad)) => pass.skips.add(bad, place),
                    Err(Refusal::File(error)) => {
                        return Err(if place.line > 0 { error.at_line(place.line) } else { error });
                    }
                }
                Ok(true)
            })?;
            let again = plan(&self.columns, Some(&state))?;
            if again == chosen {
                return Ok((chosen.0, state, Pass { doubtful: std::mem::take(&mut self.doubtful), ..pass }));
            }
            chosen = again;
        }
        Err(Error::input("it changed while it was being read"))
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

    fn each(&mut self, visit: &mut Visit<'_>) -> Result<()> {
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
