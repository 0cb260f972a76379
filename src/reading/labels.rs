//! Numbers the distinct names in a column.

use crate::error::Result;
use crate::frame::{Cell, Frame};
use crate::import::json::same_bytes;
use crate::limits;
use crate::model::coded::Coded;
use crate::notice::{Notice, listed};
use crate::text::readable;
use indexmap::IndexSet;
use std::collections::{BTreeMap, BTreeSet};
use unicode_normalization::UnicodeNormalization;

/// Names in the order of their first appearance. The hash decides nothing about that order.
#[derive(Default)]
pub struct Labels(IndexSet<Box<[u8]>, foldhash::fast::RandomState>);

impl Labels {
    #[inline]
    pub fn number(&mut self, name: &[u8]) -> usize {
        self.0.get_index_of(name).unwrap_or_else(|| self.0.insert_full(name.into()).0)
    }

    /// The number of a cell's text, whatever its encoding, up to the limit on groups. `what` is a
    /// plural, such as "classes".
    #[inline]
    pub fn group(&mut self, cell: &Cell<'_>, what: &str) -> Result<usize> {
        let bytes = cell.bytes();
        if let Some(number) = self.0.iter().take(8).position(|name| same_bytes(name, &bytes)) {
            return Ok(number);
        }
        let number = self.number(cell.text().as_bytes());
        if number < limits::GROUPS { Ok(number) } else { Err(limits::too_many_groups(what)) }
    }

    pub fn bytes(&self, number: usize) -> &[u8] {
        &self.0[number]
    }

    pub fn name(&self, number: usize) -> String {
        readable(&self.0[number]).into_owned()
    }

    pub fn names(&self) -> Vec<String> {
        (0..self.len()).map(|number| self.name(number)).collect()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// Makes repeated names distinct, as "run", "run (2)".
pub fn make_distinct<'a>(names: impl Iterator<Item = &'a mut String>) {
    let mut taken = BTreeSet::new();
    for name in names {
        let (plain, mut copy) = (name.clone(), 1);
        while !taken.insert(name.clone()) {
            copy += 1;
            *name = format!("{plain} ({copy})");
        }
    }
}

/// A column's names in these rows. `what` is a plural, such as "classes".
pub fn coded(frame: &Frame, column: usize, rows: &[u32], what: &str) -> Result<Coded> {
    let (mut labels, mut refusal) = (Labels::default(), None);
    let codes = frame.map(column, rows, |cell| match (cell, &refusal) {
        (Cell::Missing, _) | (_, Some(_)) => 0,
        _ => labels.group(cell, what).map_err(|error| refusal = Some(error)).map_or(0, |number| 1 + number as u16),
    });
    refusal.map_or_else(|| Ok(Coded { names: labels.names(), codes }), Err)
}

/// A warning of names that differ only in case, spacing, Unicode form or a `.0`. `what` is a plural.
pub fn lookalikes<'a>(names: impl IntoIterator<Item = &'a String>, what: &str) -> Option<Notice> {
    let mut spellings: BTreeMap<String, BTreeSet<&String>> = BTreeMap::new();
    for name in names {
        let plain = Cell::from_text(name.as_bytes()).id().split_whitespace().collect::<Vec<_>>().join(" ");
        spellings.entry(plain.nfc().collect::<String>().to_lowercase()).or_default().insert(name);
    }
    let alike: Vec<&String> = spellings.into_values().filter(|names| names.len() > 1).flatten().collect();
    let message = format!("These {what} look alike, and were kept apart: {}.", listed(&alike));
    Notice::counting("similar_names", alike.len() as u64, message)
}
