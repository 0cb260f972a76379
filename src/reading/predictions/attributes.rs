//! The columns to group and slice by: those that the reviewer names, or else those with few values.

use crate::error::Result;
use crate::import::table::{Cell, Columns, Row};
use crate::model::coded::Coded;
use crate::model::context::{Attribute, AttributeValues};
use crate::options::{Options, catalogue};
use crate::reading::labels::Labels;
use crate::vocabulary;

/// The most values, and the most columns, that are searched unasked.
const VALUES: usize = 50;
const COLUMNS: usize = 20;
/// How many columns are followed, since some turn out to have too many values or only one.
const FOLLOWED: usize = 64;
/// A longer value is free text.
const VALUE_BYTES: usize = 80;
/// A named numeric column with more values than this is cut at its quartiles.
const NUMBERS_AS_NAMES: usize = 10;

/// The values of a column at `picks`, which rise. A column that the table lacks stays empty.
pub fn picked<T: Copy>(column: &[T], picks: &[u32]) -> Vec<T> {
    if column.is_empty() || column.len() == picks.len() {
        column.to_vec()
    } else {
        picks.iter().map(|&row| column[row as usize]).collect()
    }
}

#[derive(PartialEq)]
pub enum AttributeChoice {
    Named(Vec<NamedAttribute>),
    /// Any column with few values, but for these, which have other roles.
    Search {
        taken: Vec<usize>,
        /// Set for a tool's log, in which only `metadata` and this many columns of an answer key describe the case.
        key_columns: Option<usize>,
    },
}

#[derive(PartialEq)]
pub struct NamedAttribute {
    column: usize,
    numeric: bool,
}

impl AttributeChoice {
    pub fn of(columns: &Columns, taken: Vec<usize>, key_columns: Option<usize>, options: &Options) -> Result<Self> {
        let names = options.texts(&catalogue::ATTRIBUTE);
        if names.is_empty() {
            return Ok(Self::Search { taken, key_columns });
        }
        let mut named = Vec::<NamedAttribute>::new();
        for name in names.iter().filter(|name| !name.is_empty()) {
            let column = columns.named(name, &catalogue::ATTRIBUTE)?;
            let profile = &columns[column].profile;
            let numeric = profile.nearly_all(profile.numbers) && profile.values.len() > NUMBERS_AS_NAMES;
            if named.iter().all(|other| other.column != column) {
                named.push(NamedAttribute { column, numeric });
            }
        }
        Ok(Self::Named(named))
    }

    pub fn named(&self) -> impl Iterator<Item = usize> {
        let named = if let Self::Named(named) = self { &named[..] } else { &[] };
        named.iter().map(|attribute| attribute.column)
    }
}

/// A column of names while its rows come in. It notes whether each name always goes with one label.
#[derive(Default)]
pub struct NameColumn {
    pub names: Labels,
    pub codes: Vec<u16>,
    /// For each name, a digest of the label of its first row.
    labels: Vec<u64>,
    has_mixed_labels: bool,
}

impl NameColumn {
    /// `what` is a plural, such as "classes". `label` is only called while every name has had one label.
    #[inline(always)]
    pub fn push(&mut self, cell: &Cell<'_>, what: &str, label: impl Fn() -> u64) -> Result<()> {
        let code = if cell.is_missing() { 0 } else { 1 + self.names.group(cell, what)? };
        self.codes.push(code as u16);
        if !self.has_mixed_labels && code > 0 {
            match self.labels.get(code - 1) {
                Some(&first) => self.has_mixed_labels = first != label(),
                None => self.labels.push(label()),
            }
        }
        Ok(())
    }

    /// Whether a row's name tells its label, on enough rows to rule out chance.
    fn tells_label(&self) -> bool {
        let differ = self.labels.iter().any(|&label| label != self.labels[0]);
        !self.has_mixed_labels && differ && self.codes.len() >= 20.max(5 * self.labels.len())
    }

    /// Whether the names are the labels under other names, one for each.
    pub fn mirrors_label(&self) -> bool {
        self.tells_label() && self.labels.iter().collect::<std::collections::BTreeSet<_>>().len() == self.labels.len()
    }

    pub fn coded(&self, picks: &[u32]) -> Coded {
        let names = (0..self.names.len()).map(|name| self.names.name(name)).collect();
        Coded { names, codes: picked(&self.codes, picks) }
    }
}

struct Followed {
    column: usize,
    names: NameColumn,
    numbers: Option<Vec<f64>>,
}

/// The attributes of the rows taken so far.
#[derive(Default)]
pub struct Attributes {
    followed: Vec<Followed>,
    /// How many of the table's columns have been considered. JSON may bring more in any row.
    considered: usize,
    pub rows: usize,
}

impl Attributes {
    #[inline]
    pub fn push(&mut self, choice: &AttributeChoice, row: &Row<'_>, label: impl Fn() -> u64) -> Result<()> {
        if self.considered < row.columns.len() {
            self.consider(choice, row.columns);
        }
        self.rows += 1;
        let (searching, mut index) = (matches!(choice, AttributeChoice::Search { .. }), 0);
        while let Some(one) = self.followed.get_mut(index) {
            let cell = row.cell(one.column);
            match &mut one.numbers {
                Some(numbers) => numbers.push(cell.number().map_or(f64::NAN, |number| number.value)),
                None => one.names.push(&cell, "values of one attribute", &label)?,
            }
            if searching && (one.names.names.len() > VALUES || cell.bytes().len() > VALUE_BYTES) {
                self.followed.remove(index);
            } else {
                index += 1;
            }
        }
        Ok(())
    }

    #[cold]
    fn consider(&mut self, choice: &AttributeChoice, columns: &Columns) {
        let follow = |column: usize, numeric: bool| Followed {
            column,
            names: NameColumn { codes: vec![0; self.rows], ..NameColumn::default() },
            numbers: numeric.then(Vec::new),
        };
        match choice {
            AttributeChoice::Named(_) if self.considered > 0 => {}
            AttributeChoice::Named(named) => {
                self.followed.extend(named.iter().map(|one| follow(one.column, one.numeric)))
            }
            AttributeChoice::Search { taken, key_columns } => {
                let possible = |column: &usize| {
                    let profile = &columns[*column].profile;
                    let few = profile.values.len() <= VALUES && profile.lists == 0;
                    let in_scope =
                        key_columns.is_none_or(|key| *column < key || columns[*column].name.starts_with("metadata."));
                    few && in_scope
                        && taken.binary_search(column).is_err()
                        && !vocabulary::describes_no_case(&columns[*column].name)
                };
                let room = FOLLOWED - self.followed.len();
                let found = (self.considered..columns.len()).filter(possible).take(room);
                self.followed.extend(found.map(|column| follow(column, false)));
            }
        }
        self.considered = columns.len();
    }

    /// The attributes of the rows at `picks`.
    pub fn of(&self, picks: &[u32], choice: &AttributeChoice, columns: &Columns) -> Vec<Attribute> {
        let named = matches!(choice, AttributeChoice::Named(_));
        let useful = |one: &&Followed| named || (one.names.names.len() >= 2 && !one.names.tells_label());
        let attribute = |one: &Followed| Attribute {
            column: columns[one.column].name.clone(),
            named,
            values: match &one.numbers {
                Some(numbers) => AttributeValues::Numbers(picked(numbers, picks)),
                None => AttributeValues::Names(one.names.coded(picks)),
            },
        };
        self.followed.iter().filter(useful).take(if named { usize::MAX } else { COLUMNS }).map(attribute).collect()
    }
}
