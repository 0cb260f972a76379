//! A series' parts as they are saved, each with the metrics `M` of its audit.

use super::Measurement;
use super::risk::PartKind;
use crate::stats::interval::Interval;
use serde::{Deserialize, Serialize};

/// Its keys are saved among those of its series.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Breakdown<M> {
    pub groups: Vec<Grouping<M>>,
    pub slices: Vec<Slice<M>>,
    /// The columns that gave slices only because they follow the outcome.
    pub not_searched: Vec<String>,
    pub periods: Vec<M>,
    pub drift: Option<Drift<M>>,
}

/// The groups of one named attribute, or of two crossed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Grouping<M> {
    pub name: String,
    pub columns: Vec<String>,
    /// A row is selected from this number on. Only events and ranks have a selection.
    pub threshold: Option<f64>,
    /// For a rank given in words, the word at the threshold.
    pub threshold_level: Option<String>,
    /// The group whose selection rate divides the others'.
    pub reference: Option<String>,
    pub rows: Vec<Group<M>>,
    /// How many groups are too small to list.
    pub groups_left_out: u64,
    /// How many groups of an intersection were tested, and are neither large nor stand out.
    pub groups_unlisted: u64,
}

/// One group. It has rates only if its grouping has a threshold.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Group<M> {
    /// One for each of the grouping's columns.
    pub values: Vec<String>,
    pub selection_rate: Option<f64>,
    pub selection_rate_interval: Option<Interval>,
    pub true_positive_rate: Option<f64>,
    pub true_positive_rate_interval: Option<Interval>,
    pub false_positive_rate: Option<f64>,
    pub false_positive_rate_interval: Option<Interval>,
    pub precision: Option<f64>,
    pub precision_interval: Option<Interval>,
    pub impact_ratio: Option<f64>,
    /// The upper bound is `null` if the reference's rate could be 0.
    pub impact_ratio_interval: Option<[Option<f64>; 2]>,
    /// Whether the ratio is under 0.8 beyond chance.
    pub under_four_fifths: bool,
    #[serde(flatten)]
    pub metrics: M,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Slice<M> {
    /// `column=value`, sorted by column.
    #[serde(rename = "where")]
    pub conditions: Vec<String>,
    /// The same, with each column and value apart.
    pub values: Vec<(String, String)>,
    /// Whether the reviewer named the attributes that were searched.
    pub named: bool,
    #[serde(flatten)]
    pub metrics: M,
}

/// The periods cut in two where their lean changes most. Each half is named after its first period.
#[derive(Clone, Serialize, Deserialize)]
pub struct Drift<M> {
    pub before: M,
    pub since: M,
    /// Of "the lean is the same in both", allowing for the choice of the cut.
    pub p_value: f64,
}

impl<M: Measurement> Breakdown<M> {
    /// The groups of all the groupings.
    pub fn all_groups(&self) -> impl Iterator<Item = &M> {
        self.groups.iter().flat_map(|grouping| &grouping.rows).map(|group| &group.metrics)
    }

    /// Whether some part has a problem, which the whole series may hide.
    pub fn has_problem(&self) -> bool {
        let halves = self.drift.iter().flat_map(|drift| [&drift.before, &drift.since]);
        let slices = self.slices.iter().map(|slice| &slice.metrics);
        self.all_groups().chain(&self.periods).chain(halves).chain(slices).any(M::has_problem)
    }

    /// How many tests of each kind it holds. A search of named attributes counts as one.
    pub fn tests(&self) -> [(PartKind, usize); 3] {
        [
            (PartKind::Group, self.groups.iter().map(|one| one.rows.len() + one.groups_unlisted as usize).sum()),
            (PartKind::Period, self.periods.len() + 2 * usize::from(self.drift.is_some())),
            (PartKind::Slice, usize::from(!self.groups.is_empty())),
        ]
    }

    /// Every group and period with its kind, for its verdict.
    pub fn parts_mut(&mut self) -> impl Iterator<Item = (PartKind, &mut M)> {
        let groups = self.groups.iter_mut().flat_map(|grouping| &mut grouping.rows);
        let halves = self.drift.iter_mut().flat_map(|drift| [&mut drift.before, &mut drift.since]);
        let periods = self.periods.iter_mut().chain(halves).map(|period| (PartKind::Period, period));

        groups.map(|group| (PartKind::Group, &mut group.metrics)).chain(periods)
    }
}

impl<M> Group<M> {
    pub fn label(&self) -> String {
        self.values.join(super::groups::CROSS)
    }
}
