//! One row as a format gives it.

use super::flatten::Flattener;
use super::record::Record;
use crate::frame::{Cell, Columns};
use crate::import::json::Node;
use crate::notice::BadRow;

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

    /// If it lacks most columns: how many of the first ones it has, and which others.
    fn filled_columns(&self) -> Option<(usize, &[usize])> {
        None
    }
}

pub struct RawRow<'a> {
    pub columns: &'a Columns,
    pub values: Values<'a>,
    pub decimal_comma: bool,
}

impl<'a> RawRow<'a> {
    /// The columns in which it may have a cell. A JSON row has only its own keys', however many the table has.
    #[inline]
    pub fn filled_columns(&self) -> impl Iterator<Item = usize> + use<'a> {
        let (first, others) = match self.values {
            Values::Json(_, flattener) => Some((0, flattener.filled())),
            Values::Other(cells) => cells.filled_columns(),
            Values::Fields(_) => None,
        }
        .unwrap_or((self.columns.len(), &[]));
        (0..first).chain(others.iter().copied().filter(move |&column| column >= first))
    }

    #[inline(always)]
    pub fn cell(&self, column: usize) -> Cell<'a> {
        match self.values {
            Values::Fields(record) => Cell::from_text(record.field(column)),
            Values::Json(node, flattener) => flattener.cell(node, column),
            Values::Other(cells) => cells.cell(column),
        }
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
