//! Phrases that several findings share.

use crate::audit::breakdown::Group;
use crate::audit::breakdown::findings::Phrases;
use crate::audit::confidence::result::{BinRow, Metrics, Verdict};
use crate::model::predictions::Reading;
use crate::stats::interval::Interval;
use crate::words::Format::{Percent, Points};
use crate::words::plural;

pub fn meaning(reading: Reading) -> &'static str {
    match reading {
        Reading::Event => "the chance that the outcome is 1 (the event reading)",
        Reading::TopLabel => "the confidence that the chosen answer is right (the top-label reading)",
        Reading::Rank => "a rank, which promises an order and no probability",
    }
}

impl Phrases<Metrics> for Reading {
    fn verdict(&self, metrics: &Metrics) -> &'static str {
        metrics.verdict_words(*self)
    }

    fn says_and_does(&self, metrics: &Metrics) -> String {
        let does = if *self == Reading::Event { "the event happens" } else { "is right" };
        format!(
            "says {} and {does} {} of the time",
            Percent.show(metrics.mean_confidence),
            Percent.show(metrics.accuracy)
        )
    }

    fn size_of_error(&self, metrics: &Metrics) -> String {
        let (gap, range) = (Points.show(metrics.gap), Points.named_range(metrics.gap_interval));
        format!("The gap in these {} is {gap} points ({range})", extent(metrics.n, metrics.clusters, "row"))
    }

    fn evidence(&self, metrics: &Metrics) -> String {
        match metrics.verdict {
            Verdict::Uneven => format!(", most {}", worst_bin(metrics)),
            _ => format!(": {}", self.says_and_does(metrics)),
        }
    }
}

/// "where it says 90.0% and the true rate is 50.0%", of the bin that adds most to the calibration error.
pub fn worst_bin(metrics: &Metrics) -> String {
    let error = |bin: &&BinRow| bin.n as f64 * (bin.mean_confidence - bin.accuracy).abs();
    let worst = metrics.bins.iter().max_by(|a, b| error(a).total_cmp(&error(b)));
    worst.map_or(String::new(), |bin| {
        format!(
            "where it says {} and the true rate is {}",
            Percent.show(bin.mean_confidence),
            Percent.show(bin.accuracy)
        )
    })
}

/// "600 predictions in 120 clusters"
pub fn extent(rows: u64, clusters: Option<u64>, unit: &str) -> String {
    let clusters =
        clusters.filter(|&clusters| clusters < rows).map(|clusters| format!(" in {}", plural(clusters, "cluster")));
    plural(rows, unit) + &clusters.unwrap_or_default()
}

/// One of the rates of a group.
pub struct RowRate {
    pub title: &'static str,
    /// What it means for a group to have it higher.
    pub higher: &'static str,
}

pub const ROW_RATES: [RowRate; 4] = [
    RowRate { title: "Selection rate", higher: "is selected more often than" },
    RowRate { title: "True positive rate", higher: "is selected more often, where the event happens, than" },
    RowRate { title: "False positive rate", higher: "is selected more often, where the event does not happen, than" },
    RowRate { title: "Precision", higher: "has the event more often, among those selected, than" },
];

impl<M> Group<M> {
    /// Each with its interval, in the order of [`ROW_RATES`].
    pub fn rates(&self) -> [Option<(f64, Interval)>; 4] {
        [
            self.selection_rate.zip(self.selection_rate_interval),
            self.true_positive_rate.zip(self.true_positive_rate_interval),
            self.false_positive_rate.zip(self.false_positive_rate_interval),
            self.precision.zip(self.precision_interval),
        ]
    }
}
