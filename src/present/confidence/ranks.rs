//! A score that only ranks.

use super::groups;
use crate::audit::confidence::{RankMetrics, RankSeries};
use crate::model::subset::Subset;
use crate::present::chart::{Axis, BLUE, Chart};
use crate::present::document::{Block, Cell, Fact, Table};
use crate::present::forest::{Estimate, Plot};
use crate::present::format::Format::{Percent, Points};
use crate::present::format::{count_cell, plural};

/// A selection's metrics, and its rows.
type Part<'a> = (&'a RankMetrics, Subset);

fn parts<'a>(series: &RankSeries, all: &'a [RankMetrics], rows: fn(Option<String>) -> Subset) -> Vec<Part<'a>> {
    let part = |metrics: &'a RankMetrics| {
        (
            metrics,
            Subset { series: series.name.clone(), title: metrics.label().to_owned(), ..rows(metrics.name.clone()) },
        )
    };
    all.iter().map(part).collect()
}

fn table<'a>(kind: &'static str, parts: Vec<Part<'a>>) -> Table<'a> {
    let row = move |(metrics, rows): &Part<'_>| {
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

/// How far each part's rate lies from that of the same levels in the whole series.
fn departures<'a>(kind: &'static str, parts: &[Part<'a>]) -> Block<'a> {
    let estimate = |(metrics, rows): &Part<'_>| Estimate {
        name: metrics.label().to_owned(),
        n: metrics.n,
        value: metrics.accuracy - metrics.expected,
        interval: metrics.accuracy_interval.map(|bound| bound - metrics.expected),
        alarming: false,
        rows: Some(rows.clone()),
    };
    let plot = Plot {
        title: format!("What a level means, by {}", kind.to_lowercase()),
        description: "Right of the dashed line, the same levels come true more often than they do in the whole file."
            .to_owned(),
        kind,
        measure: "Difference",
        axis: "Rate minus the usual one, in points",
        format: Points,
        line: Some((0.0, "As usual")),
        alarm: "",
    };
    plot.draw(parts.iter().map(estimate).collect())
}

fn both<'a>(kind: &'static str, parts: Vec<Part<'a>>) -> Vec<Block<'a>> {
    if parts.is_empty() { Vec::new() } else { vec![departures(kind, &parts), Block::Table(table(kind, parts))] }
}

pub fn levels(series: &RankSeries) -> Vec<Block<'_>> {
    let levels = parts(series, &series.levels, |level| Subset { level, ..Subset::default() });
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
    for ((level, rows), (x, y, _)) in levels.iter().zip(estimates) {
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

pub fn classes(series: &RankSeries) -> Vec<Block<'_>> {
    both("Class", parts(series, &series.classes, |class| Subset { class, ..Subset::default() }))
}

pub fn time(series: &RankSeries) -> Vec<Block<'_>> {
    both("Period", parts(series, &series.periods, |period| Subset { period, ..Subset::default() }))
}

pub fn slices(series: &RankSeries) -> Vec<Block<'_>> {
    let rows = |values: &Vec<_>, title: &str| Subset {
        series: series.name.clone(),
        title: title.to_owned(),
        values: values.clone(),
        ..Subset::default()
    };
    both(
        "Slice",
        series.slices.iter().map(|slice| (&slice.metrics, rows(&slice.values, slice.metrics.label()))).collect(),
    )
}

pub fn groups(series: &RankSeries) -> Vec<Block<'_>> {
    groups::blocks(
        &series.name,
        &series.groups,
        |metrics| metrics.n,
        |grouping| {
            let all: Vec<Part<'_>> = grouping
                .rows
                .iter()
                .map(|group| (&group.metrics, groups::rows(&series.name, grouping, group)))
                .collect();
            (departures("Group", &all), vec![Block::Table(table("Group", all))])
        },
    )
}
