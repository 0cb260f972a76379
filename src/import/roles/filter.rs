//! The conditions that `--where` puts on rows.

use crate::error::Result;
use crate::import::table::{Cell, Columns, Row};
use crate::options::catalogue::WHERE;
use std::collections::BTreeMap;

/// For each column, the values of which a row must have one.
#[derive(PartialEq)]
pub struct Filter(BTreeMap<usize, Vec<String>>);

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
