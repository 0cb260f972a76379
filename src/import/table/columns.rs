//! A table's columns: what they seem to hold, and which one plays a role.

use super::cell::Cell;
use super::spread::Spread;
use crate::error::{Error, Result};
use crate::import::names::{self, Field};
use crate::import::notice::{listed, quoted};
use crate::options::{Options, Spec};
use crate::question::Question;

use serde::{Deserialize, Serialize};

/// The top of a table, for the column picker.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// An event log shows no rows. It offers its projects.
    pub projects: Vec<String>,
}

/// What the first rows hold in one column.
#[derive(Clone, Default)]
pub struct Profile {
    pub filled: u32,
    pub numbers: u32,
    pub booleans: u32,
    /// Numbers strictly between 0 and 1.
    pub fractions: u32,
    pub spread: Spread,
    /// Numbers that are one more than the one before, as in an index.
    pub steps: u32,
    last: f64,
    pub lists: u32,
    /// The first few different values.
    pub values: Vec<String>,
    /// How often each of `values` occurs.
    counts: Vec<u32>,
}

impl Profile {
    pub fn add(&mut self, cell: &Cell<'_>) {
        if cell.is_missing() {
            return;
        }
        let number = cell.number().map(|number| number.value);
        self.filled += 1;
        self.numbers += u32::from(number.is_some());
        self.booleans += u32::from(cell.boolean().is_some());
        self.fractions += u32::from(number.is_some_and(|value| value > 0.0 && value < 1.0));
        if let Some(number) = cell.number() {
            self.spread.add(number, 1.0);
            self.steps += u32::from(number.value > 1.0 && number.value == self.last + 1.0);
            self.last = number.value;
        }
        self.lists += u32::from(matches!(cell, Cell::List(_)) || cell.numbers().is_some());
        match self.values.iter().position(|value| *value == cell.text()) {
            Some(known) => self.counts[known] += 1,
            None if self.values.len() <= 50 && cell.bytes().len() <= 80 => {
                self.values.push(cell.text().into_owned());
                self.counts.push(1);
            }
            None => {}
        }
    }

    pub fn tally(&self) -> impl Iterator<Item = (&str, u32)> {
        self.values.iter().map(String::as_str).zip(self.counts.iter().copied())
    }

    /// Whether `count` is over nine tenths of the filled cells.
    pub fn nearly_all(&self, count: u32) -> bool {
        count * 10 > self.filled * 9
    }

    /// Whether `count` is more than half of the filled cells.
    pub fn mostly(&self, count: u32) -> bool {
        count * 2 > self.filled
    }

    /// Yes and no, but for a few strays such as ties.
    pub fn is_binary(&self) -> bool {
        self.booleans * 10 > self.filled * 9
    }
}

pub struct Column {
    /// As in the file; a nested field's keys are joined by dots.
    pub name: String,
    pub normal: String,
    /// Whether the name gives its unit as percent.
    pub percent: bool,
    pub profile: Profile,
}

impl Column {
    /// The normal name's last dotted part.
    pub fn last_part(&self) -> &str {
        self.normal.rsplit('.').next().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Columns(pub Vec<Column>);

impl std::ops::Index<usize> for Columns {
    type Output = Column;

    fn index(&self, index: usize) -> &Column {
        &self.0[index]
    }
}

impl Columns {
    pub(super) fn push(&mut self, name: &str) -> usize {
        let (normal, percent) = names::normal_and_percent(name);
        self.0.push(Column { name: name.to_owned(), normal, percent, profile: Profile::default() });
        self.0.len() - 1
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn names(&self, indexes: &[usize]) -> String {
        listed(indexes.iter().map(|&index| &self[index].name))
    }

    /// A sentence for the end of a refusal.
    pub fn found(&self) -> String {
        format!("Columns found: {}.", listed(self.0.iter().map(|column| &column.name)))
    }

    /// The equally good matches for a field, in the order of its names. Its own name beats an alias,
    /// and a top-level field beats a nested one.
    pub fn matches(&self, field: Field) -> Vec<usize> {
        let mut ranked: Vec<_> = (self.0.iter().enumerate())
            .filter_map(|(index, column)| {
                // R writes `true.label` where others write `true_label`.
                let whole = names::position(field, &column.normal.replace('.', "")).map(|position| (position, 0));
                let (position, depth) = whole.or_else(|| {
                    Some((names::position(field, column.last_part())?, column.normal.matches('.').count()))
                })?;
                Some(((position > 0, depth), position, index))
            })
            .collect();
        ranked.sort_unstable();
        ranked.iter().filter(|entry| entry.0 == ranked[0].0).map(|entry| entry.2).collect()
    }

    pub fn first(&self, field: Field) -> Option<usize> {
        self.matches(field).first().copied()
    }

    /// Like [`Self::first`], for a name so common that a nested field, such as `tokens.count`, means something else.
    pub fn top_level(&self, field: Field) -> Option<usize> {
        self.0.iter().position(|column| names::position(field, &column.normal).is_some())
    }

    /// The column that the reviewer named.
    pub fn named(&self, name: &str, spec: &Spec) -> Result<usize> {
        let normal = names::normal(name);
        let tests: [&dyn Fn(&Column) -> bool; 3] =
            [&|column| column.name == name, &|column| column.normal == normal, &|column| column.last_part() == normal];
        let matching =
            |test: &dyn Fn(&Column) -> bool| (0..self.len()).filter(|&index| test(&self[index])).collect::<Vec<_>>();
        match tests.into_iter().map(matching).find(|found| !found.is_empty()).as_deref() {
            Some(&[index]) => Ok(index),
            Some(several) => Err(self.ambiguous(several, spec)),
            None => {
                Err(Error::unclear(format!("--{} names {}, and no column is called that", spec.flag(), quoted(name)))
                    .remedy(self.found()))
            }
        }
    }

    /// The column for a role: the one its option names, else the one match for its field. Among
    /// several matches only those that are `plausible` count.
    pub fn choose(
        &self,
        options: &Options,
        spec: &Spec,
        field: Field,
        plausible: fn(&Profile) -> bool,
    ) -> Result<Option<usize>> {
        if let Some(name) = options.text(spec) {
            return self.named(&name, spec).map(Some);
        }
        let matches = self.matches(field);
        let likely: Vec<usize> = matches.iter().copied().filter(|&index| plausible(&self[index].profile)).collect();
        match likely[..] {
            [] => Ok(matches.first().copied()),
            [index] => Ok(Some(index)),
            _ => Err(self.ambiguous(&likely, spec)),
        }
    }

    /// The column for a role that may go unfilled, `usual` unless its option is set. An empty name
    /// turns the role off.
    pub fn optional(&self, options: &Options, spec: &Spec, usual: Option<usize>) -> Result<Option<usize>> {
        match options.text(spec) {
            None => Ok(usual),
            Some(name) if name.is_empty() => Ok(None),
            Some(name) => self.named(&name, spec).map(Some),
        }
    }

    pub fn ambiguous(&self, candidates: &[usize], spec: &Spec) -> Error {
        let twins = candidates.iter().all(|&index| self[index].name == self[candidates[0]].name);
        Error::unclear(format!("more than one column could be the {}: {}", spec.flag(), self.names(candidates)))
            .remedy(if twins {
                "Give them different names.".to_owned()
            } else {
                format!("Choose one with --{}.", spec.flag())
            })
            .asking(Question::among(spec.key, candidates.iter().map(|&index| &self[index].name)))
    }

    /// The refusal of a table in which nothing plays a needed role.
    pub fn lacks(&self, what: &str, spec: &Spec) -> Error {
        Error::unclear(format!("no column holds {what}")).remedy(format!(
            "Name one with --{}. {}",
            spec.flag(),
            self.found()
        ))
    }
}
