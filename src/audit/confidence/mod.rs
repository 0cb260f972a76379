//! The confidence audit: when it says 90%, is it right 90% of the time?

mod compare;
mod decide;
pub mod findings;
mod metrics;
mod selection;
pub mod verdict;

pub use compare::Comparison;
pub use decide::{Coverage, Recalibration, Threshold, decide};
pub use metrics::{BinRow, Metrics};

use super::Progress;
use crate::model::predictions::{Predictions, Reading};
use crate::options::catalogue::{BinEdge, BinSizes, ConfidenceOptions};
use crate::stats::bins::{Binning, Cut};
use serde::{Deserialize, Serialize};

/// The classes that get a chart, largest first. Only they need a consistency band.
pub const CHARTED_CLASSES: usize = 12;

#[derive(Clone, Serialize, Deserialize)]
pub struct Confidence {
    pub series: Vec<Series>,
    pub comparisons: Vec<Comparison>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Series {
    pub name: String,
    pub reading: Reading,
    pub rows_skipped: u64,
    pub synthetic_excluded: u64,
    pub multiclass_brier: Option<f64>,
    pub overall: Metrics,
    pub classes: Vec<Metrics>,
    /// For the `top_label` reading only.
    pub coverage: Option<Coverage>,
}

struct Settings {
    binning: Binning,
    min_samples: u64,
    ece_threshold: f64,
    gap_threshold: f64,
    seed: u64,
}

impl Settings {
    fn of(options: &ConfidenceOptions) -> Self {
        let cut = match (options.binning, options.bin_edge) {
            (BinSizes::Count, _) => Cut::Count,
            (BinSizes::Width, BinEdge::Lower) => Cut::LowerEdge,
            (BinSizes::Width, BinEdge::Upper) => Cut::UpperEdge,
        };
        Self {
            binning: Binning { bins: options.bins, cut },
            min_samples: options.min_samples,
            ece_threshold: options.ece_threshold,
            gap_threshold: options.gap_threshold,
            seed: options.seed,
        }
    }
}

/// Everything but what [`decide`] adds. `earlier` is a result for the same data and seed, from which
/// the figures that need no bins are taken over.
pub fn run(
    data: &[Predictions],
    options: &ConfidenceOptions,
    earlier: Option<&Confidence>,
    progress: Progress<'_>,
) -> Confidence {
    let settings = Settings::of(options);
    let one = |(index, series): (usize, &Predictions)| {
        let earlier = earlier.and_then(|earlier| earlier.series.get(index));
        let (classes, overall) = (selection::classes(&series.rows), selection::sample(&series.rows, series.rows.all()));
        let mut sizes: Vec<usize> = (0..classes.len()).collect();
        sizes.sort_by_key(|&class| std::cmp::Reverse(classes[class].1.n() as u64));
        sizes.truncate(CHARTED_CLASSES);
        let class = |(class, (name, sample)): (usize, &(String, _))| {
            progress((index as f64 + class as f64 / classes.len() as f64) / data.len() as f64);
            Metrics::of(
                Some(name),
                sample,
                &settings,
                sizes.contains(&class),
                earlier.and_then(|earlier| earlier.classes.get(class)),
            )
        };
        Series {
            name: series.name.clone(),
            reading: series.reading,
            rows_skipped: series.rows_skipped,
            synthetic_excluded: series.synthetic_excluded,
            multiclass_brier: series.multiclass_brier,
            classes: classes.iter().enumerate().map(class).collect(),
            overall: Metrics::of(None, &overall, &settings, true, earlier.map(|earlier| &earlier.overall)),
            coverage: None,
        }
    };
    Confidence { series: data.iter().enumerate().map(one).collect(), comparisons: Vec::new() }
}
