//! Where a series fails, and for whom: its groups, slices and periods, how it compares, and the rows behind a number.
//!
//! All of this is written once. An audit takes part by saying how to measure a selection of rows ([`Measurable`]),
//! what such figures amount to ([`Measurement`]), and how to put them into words ([`findings::Phrases`]).

pub mod behind;
pub mod compare;
pub mod findings;
pub mod groups;
mod leaks;
mod periods;
mod result;
pub mod risk;
pub mod slices;

pub use result::*;

use super::finding::Tone;
use crate::model::context::Context;
use crate::stats::interval::Interval;

/// One series, as its audit measures it.
pub trait Measurable {
    type Metrics: Measurement;

    fn context(&self) -> &Context;

    /// All the rows, in the order that every selection of them keeps.
    fn rows(&self) -> impl Iterator<Item = u32> {
        self.context().all()
    }

    /// The figures of a selection, which is never empty. Its verdict comes later, since that depends on the report.
    fn measure(&self, name: &str, rows: &[u32]) -> Self::Metrics;

    /// Each row's residual, for the search for slices.
    fn residuals(&self) -> impl slices::Residuals;

    /// Adds what only this audit says of groups. `_rows` has the rows of each group that is listed.
    fn compare_groups(&self, _grouping: &mut Grouping<Self::Metrics>, _rows: &[Vec<u32>]) {}

    /// The figures of each of some named selections.
    fn measure_each(&self, parts: &[(&str, Vec<u32>)]) -> Vec<Self::Metrics> {
        parts.iter().map(|(name, rows)| self.measure(name, rows)).collect()
    }
}

/// The figures of one selection of rows. The defaults are for figures that promise nothing, and so get no verdict.
pub trait Measurement: Default {
    /// The selection's name, which is empty for a whole series.
    fn label(&self) -> &str;

    /// The number of rows that it stands for.
    fn size(&self) -> u64;

    /// The tone of its verdict.
    fn tone(&self) -> Tone {
        Tone::Note
    }

    /// How far off it is, to put the worst first.
    fn stake(&self) -> f64 {
        0.0
    }

    /// The chance that honest rows would look as far off.
    fn p_value(&self) -> f64 {
        1.0
    }

    /// Which way it is off, and by how much.
    fn lean(&self) -> Option<Lean> {
        None
    }

    /// These figures as the pick of a search among `_tried` selections, with p-values that allow for that.
    /// `_p_value` is the search's own, if it made a test.
    fn picked_from(self, _tried: f64, _p_value: Option<f64>) -> Self {
        self
    }

    fn has_problem(&self) -> bool {
        self.tone() == Tone::Problem
    }
}

/// How much more a selection states than it delivers, in a unit of the audit's own. Honest rows have about 0.
#[derive(Clone, Copy)]
pub struct Lean {
    pub value: f64,
    pub interval: Interval,
    /// The number of independent rows that would tell it as well.
    pub effective_rows: f64,
}

impl<M: Measurement> Breakdown<M> {
    /// All but the slices, whose search needs to know its share of the report's risk.
    pub fn of(series: &impl Measurable<Metrics = M>) -> Self {
        let (periods, drift) = periods::over_time(series);
        Self { groups: groups::all(series), periods, drift, ..Self::default() }
    }
}
