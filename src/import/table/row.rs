//! One row of a table, and the filter that `--where` puts on rows.

use super::cell::{Cell, Number};
use super::columns::Columns;
use super::flatten::Flattener;
use super::records::Record;
use crate::error::Result;
use crate::import::json::Node;
use crate::import::notice::{BadRow, Place, quoted};
use crate::options::catalogue::WHERE;
use std::collections::BTreeMap;

pub(super) enum Values<'a> {
    Separated(&'a Record),
    Json(Node<'a>, &'a Flattener),
}

pub struct Row<'a> {
    pub place: Place,
    pub(super) columns: &'a Columns,
    pub(super) values: Values<'a>,
    pub(super) decimal_comma: bool,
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
            Cell::Missing => BadRow::field(&self.columns[column].name, "is missing"),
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

/// For each column, the values of which a row must have one.
#[derive(PartialEq)]
pub(super) struct Filter(BTreeMap<usize, Vec<String>>);

impl Filter {
    pub fn new(conditions: &[String], columns: &Columns) -> Result<Self> {
        let mut wanted: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for (name, value) in conditions.iter().filter_map(|condition| condition.split_once('=')) {
            wanted.entry(columns.named(name.trim(), &WHERE)?).or_default().push(value.to_owned());
        }
        Ok(Self(wanted))
    }

    #[inline]
    pub fn keeps(&self, row: &Row<'_>) -> bool {
        self.0.is_empty()
            || self.0.iter().all(|(&column, values)| {
                values.iter().any(|value| row.cell(column).same(&Cell::from_text(value.as_bytes())))
            })
    }
}
