//! A table's columns: their names, what they hold, and how one is found by its name.

use super::chunk::Chunk;
use super::{Measure, Profile};
use crate::error::{Error, Result};
use crate::notice::{listed, quoted};
use crate::options::Spec;
use crate::question::Question;
use crate::vocabulary::{self, Field};
use std::sync::Arc;

/// How much of a column a frame keeps.
#[derive(Clone, Copy, Default)]
pub enum Kept {
    #[default]
    Cells,
    /// Its numbers, and for each text a digest and what the measure makes of it.
    Digests(Option<Measure>),
    /// Only the profile of the rows before it was given up.
    Nothing,
}

#[derive(Clone, Default)]
pub struct Column {
    /// As in the file; a nested field's keys are joined by dots.
    pub name: String,
    pub normal: String,
    /// Whether the name gives its unit as percent.
    pub percent: bool,
    pub profile: Profile,
    pub kept: Kept,
    /// The memory that its cells take.
    pub(super) bytes: usize,
}

impl Column {
    /// What the frame keeps of one of its chunks.
    pub(super) fn store(&mut self, chunk: Arc<Chunk>) -> Option<Arc<Chunk>> {
        let kept = match self.kept {
            Kept::Cells => chunk,
            Kept::Digests(measure) => Arc::new(chunk.digested(measure)),
            Kept::Nothing => return None,
        };
        self.bytes += kept.bytes();
        Some(kept)
    }

    /// The normal name's last dotted part.
    pub fn last_part(&self) -> &str {
        self.normal.rsplit('.').next().unwrap_or_default()
    }
}

#[derive(Clone, Default)]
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
        self.0.push(Column { name: name.to_owned(), normal, percent, ..Column::default() });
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
}
