//! Reads a row's cells as typed values, or says why the row is bad.

use crate::import::table::{Cell, Number, Row};
use crate::notice::{BadRow, quoted};

impl<'a> Row<'a> {
    /// What `read` makes of a cell, or a bad row that says it is missing or else gives `cause`.
    #[inline(always)]
    pub fn get<T>(
        &self,
        column: usize,
        cause: &'static str,
        read: impl FnOnce(&Cell<'a>) -> Option<T>,
    ) -> Result<T, BadRow> {
        let cell = self.cell(column);
        match if cell.is_missing() { None } else { read(&cell) } {
            Some(value) => Ok(value),
            None => Err(self.unreadable(column, cause)),
        }
    }

    #[cold]
    #[inline(never)]
    fn unreadable(&self, column: usize, cause: &'static str) -> BadRow {
        match self.cell(column) {
            Cell::Missing => {
                self.why_missing(column).unwrap_or_else(|| BadRow::field(&self.columns[column].name, "is missing"))
            }
            cell => BadRow::field(&self.columns[column].name, cause).like(quoted(&cell.text())),
        }
    }

    #[inline(always)]
    pub fn number(&self, column: usize) -> Result<Number, BadRow> {
        self.get(column, "is not a number", Cell::number)
    }

    #[inline(always)]
    pub fn boolean(&self, column: usize) -> Result<bool, BadRow> {
        self.get(column, "is neither yes nor no", Cell::boolean)
    }

    pub fn count(&self, column: usize) -> Result<u64, BadRow> {
        self.get(column, "is not a whole number of zero or more", |cell| cell.count(self.decimal_comma))
    }

    /// A cell that must not be missing.
    pub fn filled(&self, column: usize) -> Result<Cell<'a>, BadRow> {
        self.get(column, "", |_| Some(self.cell(column)))
    }
}
