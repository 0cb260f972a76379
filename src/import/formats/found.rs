//! What a format finds in a source.

use crate::error::Error;
use crate::import::containers::zip::Member;
use crate::import::table::Table;

pub enum Found<'a> {
    Table(Box<Table<'a>>),
    /// The tables of a workbook, of which one is to be read.
    Sheets(Vec<Sheet<'a>>),
    /// Files, each of its own format.
    Archive(Vec<Member<'a>>),
    Document(Document),
    NoData(NoData),
}

pub struct Sheet<'a> {
    pub name: String,
    pub table: Table<'a>,
}

/// JSON or HTML that is read whole, and not as rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Document {
    SavedReport,
    Artifact,
    BeliefReport,
    Study,
}

/// A file that is refused on its own, and passed over among the files of a folder or an archive.
pub struct NoData {
    pub reason: Error,
    /// Set for the summary of a run, which is passed over wherever it stands beside data.
    pub run: Option<RunName>,
}

pub struct RunName {
    /// The `series_name` of the run's tables.
    pub run: String,
    pub model: Option<String>,
}

impl<'a> Found<'a> {
    pub fn table(table: Table<'a>) -> Self {
        Self::Table(Box::new(table))
    }

    pub fn no_data(reason: Error) -> Self {
        Self::NoData(NoData { reason, run: None })
    }
}
