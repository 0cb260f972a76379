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

    /// Each row opens with its place: its file if there are several, and its line or else its number.
    fn listed(&self, subset: &Subset, range: Range<usize>) -> Result<RowsPage> {
        let sources: Vec<&dyn Source> = self.files.iter().map(|file| file as _).collect();
        let (found, total) = self.analysis.rows_behind(&sources, self.options, subset, range)?;
        let names_file = self.files.len() > 1 || found.rows.iter().any(|row| row.source != sources[0].name());
        let has_lines = found.rows.iter().all(|row| row.line >= row.row);
        let place = names_file.then_some("File").into_iter().chain([if has_lines { "Line" } else { "Row" }]);
        let rows = found.rows.into_iter().map(|row| {
            let number = if has_lines { row.line } else { row.row };
            names_file.then_some(row.source).into_iter().chain([number.to_string()]).chain(row.cells).collect()
        });
        let columns = place.map(str::to_owned).chain(found.columns).collect();
        Ok(RowsPage { columns, rows: rows.collect(), paging: Paging { page: 0, total }, conditions: Vec::new() })
    }
}
