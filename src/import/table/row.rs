//! One row of a table.

use super::cell::Cell;
use super::columns::Columns;
use super::flatten::Flattener;
use super::record::Record;
use crate::import::json::Node;
use crate::notice::{BadRow, Place};

/// Where a row's cells are. The two commonest kinds are spelled out, so that reading them costs no indirect call.
pub enum Values<'a> {
    Fields(&'a Record),
    Json(Node<'a>, &'a Flattener),
    Other(&'a dyn Cells),
}

/// The cells of a row that a format keeps in its own way.
pub trait Cells {
    fn cell(&self, column: usize) -> Cell<'_>;

    fn why_missing(&self, _column: usize) -> Option<BadRow> {
        None
    }
}

pub struct Row<'a> {
    pub place: Place,
    pub columns: &'a Columns,
    pub values: Values<'a>,
    pub decimal_comma: bool,
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub fn cell(&self, column: usize) -> Cell<'a> {
        match self.values {
            Values::Fields(record) => Cell::from_text(record.field(column)),
            Values::Json(node, flattener) => flattener.cell(node, column),
            Values::Other(cells) => cells.cell(column),
        }
    }

    /// The cell of a column that the table may not have.
    #[inline(always)]
    pub fn optional(&self, column: Option<usize>) -> Cell<'a> {
        if let Some(column) = column { self.cell(column) } else { Cell::Missing }
    }

    /// The cause of an empty cell, if the format knows one.
    pub fn why_missing(&self, column: usize) -> Option<BadRow> {
        if let Values::Other(cells) = self.values { cells.why_missing(column) } else { None }
    }

    /// The whole row, if it is plain JSON.
    pub fn node(&self) -> Option<Node<'a>> {
        if let Values::Json(node, _) = self.values { Some(node) } else { None }
    }
}
