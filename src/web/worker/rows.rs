//! The rows behind a number, read again from the files.

use super::file::Sliced;
use crate::error::Result;
use crate::import::source::Source;
use crate::model::subset::Subset;
use crate::options::Options;
use crate::present::csv;
use crate::present::html::live::Paging;
use crate::report::Analysis;
use crate::web::protocol::RowsPage;
use std::ops::Range;

pub struct Behind<'a> {
    pub analysis: &'a Analysis,
    pub files: &'a [Sliced],
    pub options: &'a Options,
}

impl Behind<'_> {
    pub fn page(&self, subset: &Subset, page: usize) -> Result<RowsPage> {
        let listed = self.listed(subset, page * Paging::ROWS..(page + 1) * Paging::ROWS)?;
        let conditions = self.analysis.conditions(self.options, subset).unwrap_or_default();
        Ok(RowsPage { paging: Paging { page, ..listed.paging }, conditions, ..listed })
    }

    pub fn csv(&self, subset: &Subset) -> Result<String> {
        let RowsPage { columns, rows, .. } = self.listed(subset, 0..usize::MAX)?;
        Ok(csv::of_texts(&columns, &rows))
    }

    fn listed(&self, subset: &Subset, range: Range<usize>) -> Result<RowsPage> {
        let sources: Vec<&dyn Source> = self.files.iter().map(|file| file as _).collect();
        let (found, total) = self.analysis.rows_behind(&sources, self.options, subset, range)?;
        let (columns, rows) = found.with_places(&sources);
        Ok(RowsPage { columns, rows, paging: Paging { page: 0, total }, conditions: Vec::new() })
    }
}
