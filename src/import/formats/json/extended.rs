//! JSON rows with columns in front that a tool's format works out from each row.

use super::table::JsonRows;
use crate::error::Result;
use crate::frame::{Cell, Columns};
use crate::import::json::Node;
use crate::import::table::{Cells, Flattener, RawRow, Rows, Values, Visit};
use crate::notice::BadRow;

/// The text of a cell that was worked out, or why there is none.
pub type Derived = Result<String, BadRow>;

/// The shortest text that reads back as the same number.
pub fn number_text(number: f64) -> String {
    ryu_js::Buffer::new().format(number).to_owned()
}

pub struct Extended<'a, F> {
    pub rows: JsonRows<'a>,
    /// Gives the first columns' cells. Its error refuses the file.
    pub derive: F,
}

pub struct ExtendedRow<'a> {
    pub derived: &'a [Derived],
    pub node: Node<'a>,
    pub flattener: &'a Flattener,
}

impl Cells for ExtendedRow<'_> {
    fn cell(&self, column: usize) -> Cell<'_> {
        match self.derived.get(column) {
            Some(Ok(text)) => Cell::from_text(text.as_bytes()),
            Some(Err(_)) => Cell::Missing,
            None => self.flattener.cell(self.node, column),
        }
    }

    fn filled_columns(&self) -> Option<(usize, &[usize])> {
        Some((self.derived.len(), self.flattener.filled()))
    }

    fn why_missing(&self, column: usize) -> Option<BadRow> {
        self.derived.get(column)?.as_ref().err().cloned()
    }
}

impl<F: Fn(Node<'_>) -> Result<Vec<Derived>>> Rows for Extended<'_, F> {
    fn describe(&self) -> String {
        self.rows.describe()
    }

    fn each(&mut self, columns: &mut Columns, visit: &mut Visit<'_>) -> Result<()> {
        self.rows.each_object(columns, |node, flattener, columns, place| {
            let node = match node {
                Ok(node) => node,
                Err(bad) => return visit(Err(bad), place),
            };
            let derived = &(self.derive)(node)?;
            let values = Values::Other(&ExtendedRow { derived, node, flattener });
            visit(Ok(RawRow { columns, values, decimal_comma: false }), place)
        })
    }

    fn may_gain_columns(&self) -> bool {
        true
    }
}
