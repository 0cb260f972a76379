//! Scores that promise an order and no probability, such as deciles or "low, medium, high".

use super::result::{RankMetrics, RankSeries, Slice};
use super::{groups, slices};
use crate::model::partition::Partition;
use crate::model::predictions::Predictions;
use crate::options::catalogue::ConfidenceOptions;
use crate::stats::forecasts::Forecast;
use crate::stats::scores::auroc_with_interval;

/// A series of ranks, with two probabilities that stand in for each row's rank.
struct Ranked<'a> {
    series: &'a Predictions,
    /// Its position among the distinct ranks, which keeps their order.
    positions: Vec<f64>,
    /// The outcome's rate at its level.
    expected: Vec<f64>,
}

impl<'a> Ranked<'a> {
    fn of(series: &'a Predictions, levels: &Partition<'_>) -> Self {
        let rows = &series.rows;
        let mut distinct = rows.numbers.clone();
        distinct.sort_unstable_by(f64::total_cmp);
        distinct.dedup();
        let position = |number: &f64| distinct.partition_point(|other| other < number) as f64 / distinct.len() as f64;
        let mut expected = vec![0.0; rows.len()];
        for (_, level) in levels.parts() {
            let rate = rows
                .sample_of(level.iter().copied(), |row| Forecast::new(0.0, rows.outcomes[row as usize]))
                .hit_rate()
                .0;
            level.iter().for_each(|&row| expected[row as usize] = rate);
        }
        Self { series, positions: rows.numbers.iter().map(position).collect(), expected }
    }

    fn measure(&self, name: Option<&str>, selection: &[u32]) -> RankMetrics {
        let rows = &self.series.rows;
        let [ordered, expected] = [&self.positions, &self.expected].map(|numbers| {
            rows.sample_of(selection.iter().copied(), |row| {
                Forecast::new(numbers[row as usize], rows.outcomes[row as usize])
            })
        });
        let (accuracy, accuracy_interval) = ordered.hit_rate();
        let (auroc, auroc_interval) = auroc_with_interval(&ordered).unzip();
        RankMetrics {
            name: name.map(str::to_owned),
            n: ordered.rows as u64,
            clusters: ordered.clusters.map(|clusters| clusters as u64),
            accuracy,
            accuracy_interval,
            expected: expected.sums(|p, _| p).mean(),
            auroc,
            auroc_interval,
            ..RankMetrics::default()
        }
    }

    fn each(&self, parts: Vec<(&str, Vec<u32>)>) -> Vec<RankMetrics> {
        parts.iter().map(|(name, selection)| self.measure(Some(name), selection)).collect()
    }
}

/// Everything but the slices.
pub(super) fn run(series: &Predictions, options: &ConfidenceOptions) -> RankSeries {
    let levels = series.levels();
    let ranked = Ranked::of(series, &levels);
    RankSeries {
        name: series.name.clone(),
        reading: series.reading,
        rows_skipped: series.rows_skipped,
        synthetic_excluded: series.synthetic_excluded,
        overall: ranked.measure(None, &series.rows.all().collect::<Vec<_>>()),
        levels: ranked.each(levels.parts()),
        classes: series.rows.classes.as_ref().map_or(Vec::new(), |classes| ranked.each(classes.groups())),
        groups: groups::all(series, options, |name, selection| ranked.measure(Some(name), selection)),
        slices: Vec::new(),
        periods: series.periods().map_or(Vec::new(), |periods| ranked.each(periods.parts())),
    }
}

/// The slices in which the outcome's rate is not what their levels have elsewhere.
pub(super) fn search(series: &Predictions, level: f64) -> Vec<Slice<RankMetrics>> {
    let ranked = Ranked::of(series, &series.levels());
    slices::search(&series.rows, &ranked.expected, level, |name, selection, _| ranked.measure(Some(name), selection))
}
