//! A score that only ranks.

use crate::audit::breakdown::{Breakdown, Measurement};
use crate::audit::confidence::{RankMetrics, RankSeries};
use crate::model::subset::Subset;
use crate::present::breakdown::{self, DrawnSeries, Gauge};
use crate::present::chart::{Axis, BLUE, Chart};
use crate::present::document::{Block, Cell, Fact, Table};
use crate::present::forest::Plot;
use crate::present::format::Format::{Percent, Points};
use crate::present::format::{count_cell, plural};

type Part<'a> = breakdown::Part<'a, RankSeries>;

fn table<'a>(kind: &'static str, parts: Vec<Part<'a>>) -> Table<'a> {
    let row = move |Part { metrics, rows, .. }: &Part<'_>| {
        let shown = |value: Option<f64>| value.filter(|_| kind != "Level");
        vec![
            Cell::text(metrics.label()),
            count_cell(metrics.n).opening(rows.clone()),
            count_cell(metrics.clusters),
            Percent.cell(metrics.accuracy),
            Percent.interval(metrics.accuracy_interval),
            Percent.cell(shown(Some(metrics.expected))),
            Percent.cell(shown(metrics.auroc)),
            Percent.interval(shown(metrics.auroc).and(metrics.auroc_interval)),
        ]
    };
    let columns = [kind, "Rows", "Clusters", "Rate", "95% interval", "Usual at these levels", "AUROC", "95% interval"];
    Table::of(format!("Rates by {}", kind.to_lowercase()), &columns, parts, row).without_empty_columns()
}

impl DrawnSeries for RankSeries {
    type Metrics = RankMetrics;

    fn name(&self) -> &str {
        &self.name
    }

    fn breakdown(&self) -> &Breakdown<RankMetrics> {
        &self.breakdown
    }

    /// How far each part's rate lies from that of the same levels in the whole series.
    fn gauge(kind: &'static str, _: &[Part<'_>]) -> Gauge<RankMetrics> {
        let above = "the same levels come true more often than they do in the whole file";
        let plot = Plot {
            title: format!("What a level means, by {}", kind.to_lowercase()),
            description: format!("Right of the dashed line, {above}."),
            kind,
            measure: "Difference",
            axis: "Rate minus the usual one, in points",
            format: Points,
            line: Some((0.0, "As usual")),
            alarm: "",
        };
        let value = |metrics: &RankMetrics| {
            Some((metrics.accuracy - metrics.expected, metrics.accuracy_interval.map(|bound| bound - metrics.expected)))
        };
        Gauge { plot, value, above }
    }

    fn tables<'a>(kind: &'static str, parts: Vec<Part<'a>>) -> Vec<Block<'a>> {
        vec![Block::Table(table(kind, parts))]
    }
}

pub fn levels(series: &RankSeries) -> Vec<Block<'_>> {
    let levels = Part::each(series, &series.levels, |level| Subset { level, ..Subset::default() });
    let mut chart = Chart::new(
        Axis::names("Level", series.levels.iter().map(RankMetrics::label)),
        Axis::share("How often it came true"),
    );
    let estimates: Vec<_> = series
        .levels
        .iter()
        .zip(0..)
        .map(|(level, x)| (f64::from(x), level.accuracy, Some(level.accuracy_interval)))
        .collect();
    chart.level(series.overall.accuracy, "All levels").estimates(&estimates, BLUE, "Rate, with its 95% interval");
    for (Part { metrics: level, rows, .. }, (x, y, _)) in levels.iter().zip(estimates) {
        let text = format!(
            "{}: {} ({}), {}",
            level.label(),
            Percent.show(y),
            Percent.range(level.accuracy_interval),
            plural(level.n, "row")
        );
        chart.hover_opening((x, y), text, rows.clone());
    }
    let overall = &series.overall;
    let facts = vec![
        Fact::new(
            "AUROC",
            Percent.maybe(overall.auroc),
            overall
                .auroc_interval
                .map_or("Undefined: every outcome is the same".to_owned(), |interval| Percent.named_range(interval)),
        ),
        Fact::new(
            "Overall rate",
            Percent.show(overall.accuracy),
            format!("{} over {}", Percent.range(overall.accuracy_interval), plural(overall.n, "row")),
        ),
    ];
    let description = "The line should rise. A rank promises only an order, so it has no calibration error.";
    vec![Block::Grid(vec![
        Block::figure("Rate by level", description, chart, table("Level", levels)),
        Block::Facts(facts),
    ])]
}
