//! A table's columns: what they seem to hold, and which one plays a role.

pub use super::profile::Profile;
use crate::error::{Error, Result};
use crate::notice::{listed, quoted};
use crate::options::{Options, Spec};
use crate::question::Question;
use crate::vocabulary::{self, Field};

use serde::{Deserialize, Serialize};

/// The top of a table, for the column picker.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// An event log shows no rows. It offers its projects.
    pub projects: Vec<String>,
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
    pub fn push(&mut self, name: &str) -> usize {
        let (normal, percent) = vocabulary::normal_and_percent(name);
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
        self.matches_among(field, |_| true)
    }

    /// Like [`Self::matches`], among the columns that are `eligible`.
    pub fn matches_among(&self, field: Field, eligible: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut ranked: Vec<_> = (self.0.iter().enumerate())
            .filter_map(|(index, column)| {
                // R writes `true.label` where others write `true_label`.
                let whole = vocabulary::position(field, &column.normal.replace('.', "")).map(|position| (position, 0));
                let (position, depth) = whole.or_else(|| {
                    Some((vocabulary::position(field, column.last_part())?, column.normal.matches('.').count()))
                })?;
                Some(((position > 0, depth), position, index))
            })
            .filter(|entry| eligible(entry.2))
            .collect();
        ranked.sort_unstable();
        ranked.iter().filter(|entry| entry.0 == ranked[0].0).map(|entry| entry.2).collect()
    }

    /// These columns without those that merely repeat an earlier one.
    pub fn distinct(&self, mut indexes: Vec<usize>) -> Vec<usize> {
        let mut digests = std::collections::BTreeSet::new();
        indexes.retain(|&index| digests.insert(self[index].profile.digest));
        indexes
    }

    pub fn first(&self, field: Field) -> Option<usize> {
        self.matches(field).first().copied()
    }

    /// Like [`Self::first`], for a name so common that a nested field, such as `tokens.count`, means something else.
    pub fn top_level(&self, field: Field) -> Option<usize> {
        self.0.iter().position(|column| vocabulary::position(field, &column.normal).is_some())
    }

    /// The column that the reviewer named.
    pub fn named(&self, name: &str, spec: &Spec) -> Result<usize> {
        let normal = vocabulary::normal(name);
        let tests: [&dyn Fn(&Column) -> bool; 3] =
            [&|column| column.name == name, &|column| column.normal == normal, &|column| column.last_part() == normal];
        let matching =
            |test: &dyn Fn(&Column) -> bool| (0..self.len()).filter(|&index| test(&self[index])).collect::<Vec<_>>();
        let found = tests.into_iter().map(matching).find(|found| !found.is_empty());
        match found.map(|found| self.distinct(found)).as_deref() {
            Some(&[index]) => Ok(index),
            Some(several) => Err(self.ambiguous(several, spec)),
            None => {
                Err(Error::unclear(format!("--{} names {}, and no column is called that", spec.flag(), quoted(name)))
                    .remedy(self.found())
                    .asking(Question::open(spec.key)))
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
        let likely = self.distinct(likely);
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
                format!("Choose one with --{}. The likeliest is {}.", spec.flag(), self.names(&candidates[..1]))
            })
            .asking(Question::among(spec.key, candidates.iter().map(|&index| &self[index].name)))
    }

    /// The refusal of a table in which nothing plays a needed role.
    pub fn lacks(&self, what: &str, spec: &Spec) -> Error {
        Error::unclear(format!("no column holds {what}"))
            .remedy(format!("Name one with --{}. {}", spec.flag(), self.found()))
            .asking(Question::open(spec.key))
    }
}
