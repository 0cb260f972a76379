//! Stated confidences and their outcomes, a row each. A class, slice, group or period is a selection of these rows.

use super::coded::Coded;
use crate::stats::sample::Sample;
use serde::{Deserialize, Serialize};

/// What the stated number is the probability of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    /// That the outcome is 1.
    Event,
    /// That the chosen answer is right.
    #[default]
    TopLabel,
    /// Nothing: the number only promises that higher is likelier.
    Rank,
}

/// One forecaster.
#[derive(Default)]
pub struct Predictions {
    pub name: String,
    pub reading: Reading,
    pub rows_skipped: u64,
    pub synthetic_excluded: u64,
    pub multiclass_brier: Option<f64>,
    /// For ranks given in words: the words, lowest first. A row's number is its word's position, from 1.
    pub level_words: Vec<String>,
    /// The series with the same number here come from the same rows of one table.
    pub table: Option<usize>,
    /// Whether the class is the true label, which makes every class miscalibrated by construction.
    pub class_is_outcome: bool,
    /// The names of the columns behind the class and the times, as `--where` would take them.
    pub class_column: Option<String>,
    pub time_column: Option<String>,
    pub rows: Rows,
    /// Filled on first use, by `samples()`.
    pub samples: std::sync::OnceLock<SeriesSamples>,
}

/// The selections that every report needs. They are kept, so that new bins need no new sort.
pub struct SeriesSamples {
    pub overall: Sample,
    /// Sorted by name.
    pub classes: Vec<(String, Sample)>,
}

impl SeriesSamples {
    /// The whole series, without a name, and then each class.
    pub fn all(&self) -> Vec<(Option<&str>, &Sample)> {
        [(None, &self.overall)]
            .into_iter()
            .chain(self.classes.iter().map(|(name, sample)| (Some(name.as_str()), sample)))
            .collect()
    }
}

/// Columns of one length. One that the file lacks is empty, or `None`.
#[derive(Default)]
pub struct Rows {
    /// From 0 to 1, but for the rank reading.
    pub numbers: Vec<f64>,
    pub outcomes: Vec<bool>,
    /// How many identical rows each stands for; never 0.
    pub counts: Vec<u64>,
    /// Finite and above 0.
    pub weights: Vec<f64>,
    pub classes: Option<Coded>,
    /// A digest of each row's cluster, or 0 for a row that stands alone.
    pub clusters: Vec<u64>,
    /// A digest of what pairs a row with one of another series, such as its id and epoch; 0 if it has none.
    pub items: Vec<u64>,
    /// Seconds since 1970 in UTC, or NaN.
    pub times: Vec<f64>,
    pub attributes: Vec<Attribute>,
    pub distributions: Option<Distributions>,
    /// Each row's number in its table, from 1.
    pub places: Vec<u32>,
    /// The tables that the rows came from, in order.
    pub origins: Vec<Origin>,
}

/// A run of rows from one table.
#[derive(Clone, Copy)]
pub struct Origin {
    /// Its position among the tables that the report read, from 0.
    pub table: usize,
    pub rows: usize,
}

/// A column to group and slice by.
pub struct Attribute {
    pub column: String,
    /// Whether the reviewer named it. One that was merely found may have been recorded after the outcome.
    pub named: bool,
    pub values: AttributeValues,
}

pub enum AttributeValues {
    Names(Coded),
    /// NaN where missing. They are cut at their quartiles.
    Numbers(Vec<f64>),
}

/// Each row's probability for every one of the same choices.
pub struct Distributions {
    pub choices: Vec<String>,
    /// Row after row, a share for each choice.
    pub shares: Vec<f64>,
    /// The position of each row's right choice.
    pub labels: Vec<u16>,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The indexes of all the rows.
    pub fn all(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    #[inline]
    pub fn count(&self, row: u32) -> u64 {
        self.counts.get(row as usize).copied().unwrap_or(1)
    }

    /// Adds other rows after these. A column that one side lacks is filled with its neutral value;
    /// attributes and distributions stay only if both have them. `None` past `limit` names in a column.
    pub fn append(&mut self, other: Self, limit: usize) -> Option<()> {
        let (own, added) = (self.len(), other.len());
        if own == 0 {
            *self = other;
            return Some(());
        }
        fn join<T: Clone>(column: &mut Vec<T>, more: Vec<T>, neutral: T, lengths: [usize; 2]) {
            if !column.is_empty() || !more.is_empty() {
                column.resize(lengths[0], neutral.clone());
                column.extend(more);
                column.resize(lengths[0] + lengths[1], neutral);
            }
        }
        self.numbers.extend(other.numbers);
        self.outcomes.extend(other.outcomes);
        self.origins.extend(other.origins);
        join(&mut self.places, other.places, 0, [own, added]);
        join(&mut self.counts, other.counts, 1, [own, added]);
        join(&mut self.weights, other.weights, 1.0, [own, added]);
        join(&mut self.clusters, other.clusters, 0, [own, added]);
        join(&mut self.items, other.items, 0, [own, added]);
        join(&mut self.times, other.times, f64::NAN, [own, added]);
        if self.classes.is_some() || other.classes.is_some() {
            let more = other.classes.unwrap_or_else(|| Coded::constant(None, added));
            self.classes.get_or_insert_with(|| Coded::constant(None, own)).append(more, limit)?;
        }
        let mut theirs = other.attributes;
        for mut attribute in std::mem::take(&mut self.attributes) {
            let Some(twin) = theirs.iter().position(|twin| twin.column == attribute.column) else { continue };
            match (&mut attribute.values, theirs.swap_remove(twin).values) {
                (AttributeValues::Names(names), AttributeValues::Names(more)) => names.append(more, limit)?,
                (AttributeValues::Numbers(numbers), AttributeValues::Numbers(more)) => numbers.extend(more),
                _ => continue,
            }
            self.attributes.push(attribute);
        }
        let both = self.distributions.take().zip(other.distributions);
        self.distributions = both.filter(|(own, more)| own.choices == more.choices).map(|(mut own, more)| {
            own.shares.extend(more.shares);
            own.labels.extend(more.labels);
            own
        });
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_rows_fill_the_columns_that_one_side_lacks() {
        let mut rows =
            Rows { numbers: vec![0.1, 0.2], outcomes: vec![false, true], counts: vec![3, 4], ..Rows::default() };
        let classes = Some(Coded::constant(Some("a"), 1));
        rows.append(
            Rows { numbers: vec![0.3], outcomes: vec![true], weights: vec![2.0], classes, ..Rows::default() },
            9,
        )
        .unwrap();
        assert_eq!((&rows.counts[..], &rows.weights[..]), (&[3, 4, 1][..], &[1.0, 1.0, 2.0][..]));
        assert_eq!(rows.classes.unwrap().groups(), [("a", vec![2])]);
        assert!(rows.clusters.is_empty());
    }
}
