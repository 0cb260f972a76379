//! One row of a table.

use super::cell::Cell;
use super::columns::Columns;
use super::flatten::Flattener;
use super::records::Record;
use crate::import::json::Node;
use crate::import::notice::Place;

pub(super) enum Values<'a> {
    Separated(&'a Record),
    Json(Node<'a>, &'a Flattener),
}

pub struct Row<'a> {
    pub place: Place,
    pub columns: &'a Columns,
    pub(super) values: Values<'a>,
    pub decimal_comma: bool,
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub fn cell(&self, column: usize) -> Cell<'a> {
        match self.values {
            Values::Separated(record) => Cell::from_text(record.field(column)),
            Values::Json(node, flattener) => {
                if let Some(token) = flattener.token(column) {
                    Cell::from_json(node.at(token))
                } else {
                    Cell::Missing
                }
            }
        }
    }

    /// The cell of a column that the table may not have.
    #[inline(always)]
    pub fn optional(&self, column: Option<usize>) -> Cell<'a> {
        if let Some(column) = column { self.cell(column) } else { Cell::Missing }
    }

    /// The whole row, if it is JSON.
    pub fn node(&self) -> Option<Node<'a>> {
        if let Values::Json(node, _) = self.values { Some(node) } else { None }
    }
}
