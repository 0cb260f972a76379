//! Phrases that several findings share.

use crate::audit::confidence::result::{BinRow, Group, Metrics, Slice, Verdict};
use crate::model::predictions::Reading;
use crate::stats::interval::Interval;
use crate::words::Format::Percent;
use crate::words::{join, name, plural};

pub fn meaning(reading: Reading) -> &'static str {
    match reading {
        Reading::Event => "the chance that the outcome is 1 (the event reading)",
        Reading::TopLabel => "the confidence that the chosen answer is right (the top-label reading)",
        Reading::Rank => "a rank, which promises an order and no probability",
    }
}

/// "says 82.0% and is right 71.0% of the time"
pub fn says_and_does(metrics: &Metrics, reading: Reading) -> String {
    let does = if reading == Reading::Event { "the event happens" } else { "is right" };
    format!("says {} and {does} {} of the time", Percent.show(metrics.mean_confidence), Percent.show(metrics.accuracy))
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

/// "“law” (overconfident: says 90.0% and is right 60.0% of the time)"
pub fn described(label: &str, metrics: &Metrics, reading: Reading) -> String {
    let evidence = match metrics.verdict {
        Verdict::Uneven => format!(", most {}", worst_bin(metrics)),
        _ => format!(": {}", says_and_does(metrics, reading)),
    };
    format!("{} ({}{evidence})", name(label), metrics.verdict_words(reading).to_lowercase())
}

/// "600 predictions in 120 clusters"
pub fn extent(rows: u64, clusters: Option<u64>, unit: &str) -> String {
    let clusters =
        clusters.filter(|&clusters| clusters < rows).map(|clusters| format!(" in {}", plural(clusters, "cluster")));
    plural(rows, unit) + &clusters.unwrap_or_default()
}

/// "“plan” is “free” and “region” is “north”"
pub fn conditions<M>(slice: &Slice<M>) -> String {
    join(slice.values.iter().map(|(column, value)| format!("{} is {}", name(column), name(value))))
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

    pub fn label(&self) -> String {
        self.values.join(" × ")
    }
}
