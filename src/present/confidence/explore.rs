//! Where one series fails: its slices, groups, choices and periods.

use super::groups;
use super::parts::{self, Part};
use crate::audit::confidence::{CHARTED_CHOICES, Group, Series, Slice};
use crate::audit::finding::Tone;
use crate::model::predictions::Reading;
use crate::model::subset::Subset;
use crate::present::chart::{Axis, BLUE, Chart, Mark, RED};
use crate::present::document::{Block, Cell, Table};
use crate::present::format::Format::Points;
use crate::present::format::count_cell;

/// How many slices get a diagram of their own.
const CHARTED_SLICES: usize = 3;

pub fn slices(series: &Series) -> Vec<Block<'_>> {
    let part = |slice: &Slice<_>| Subset { values: slice.values.clone(), ..Subset::default() };
    let all: Vec<Part<'_>> =
        series.slices.iter().map(|slice| Part::of(series, &slice.metrics, |_| part(slice))).collect();
    let Some(first) = series.slices.first() else { return Vec::new() };
    let figures = [parts::gaps("Slice", &all)].into_iter().chain(all.iter().take(CHARTED_SLICES).map(Part::diagram));
    let unasked = "These columns were searched unasked. One that was recorded after the outcome can make an honest forecaster look off, so these slices do not decide the status. Name the columns as attributes if they were known beforehand.";
    let mut blocks = vec![Block::Grid(figures.collect())];
    blocks.extend((!first.named).then(|| Block::Note(unasked.to_owned())));
    blocks.extend(parts::tables("Slice", all));
    blocks.push(Block::text(
        "The strongest evidence comes first. A slice that a search has picked tends to look somewhat worse than it is.",
    ));
    blocks
}

pub fn groups<'a>(series: &'a Series) -> Vec<Block<'a>> {
    groups::blocks(
        &series.name,
        &series.groups,
        |metrics| metrics.n,
        |grouping| {
            let part =
                |group: &'a Group<_>| Part::of(series, &group.metrics, |_| groups::rows(&series.name, grouping, group));
            let mut all: Vec<Part<'_>> = grouping.rows.iter().map(part).collect();
            parts::worst_first(&mut all);
            (parts::gaps("Group", &all), parts::tables("Group", all))
        },
    )
}

pub fn choices(series: &Series) -> Vec<Block<'_>> {
    let part = |choice| Part {
        reading: Reading::Event,
        ..Part::of(series, choice, |name| Subset { choice: Some(name), ..Subset::default() })
    };
    parts::blocks("Choice", series.choices.iter().map(part).collect(), CHARTED_CHOICES)
}

pub fn time(series: &Series) -> Vec<Block<'_>> {
    let part = |period| Part::of(series, period, |name| Subset { period: Some(name), ..Subset::default() });
    let all: Vec<Part<'_>> = series.periods.iter().map(part).collect();
    if all.is_empty() {
        return Vec::new();
    }
    let heights = all.iter().flat_map(|part| part.metrics.gap_interval).chain([0.0]);
    let mut chart = Chart::new(
        Axis::names("", all.iter().map(|part| part.name)),
        Axis::linear("Stated minus actual, in points", heights).points(),
    );
    let placed = || all.iter().zip(0..).map(|(part, x)| (f64::from(x), part));
    let gaps = |off_only: bool| {
        placed()
            .filter(move |(_, part)| !off_only || part.metrics.verdict.tone() == Tone::Problem)
            .map(|(x, part)| (x, part.metrics.gap))
            .collect::<Vec<_>>()
    };
    chart.wide = true;
    chart
        .add(
            Mark::Band(
                placed().map(|(x, part)| [x, part.metrics.gap_interval[0], part.metrics.gap_interval[1]]).collect(),
            ),
            BLUE,
            "95% interval",
        )
        .level(0.0, "No gap")
        .add(Mark::Line(gaps(false)), BLUE, "")
        .add(Mark::Dots(gaps(false)), BLUE, "Gap");
    if !gaps(true).is_empty() {
        chart.add(Mark::Dots(gaps(true)), RED, "Off by more than chance");
    }
    for (x, Part { name, metrics, rows, .. }) in placed() {
        chart.hover_opening(
            (x, metrics.gap),
            format!("{name}: {} points ({})", Points.show(metrics.gap), Points.range(metrics.gap_interval)),
            rows.clone(),
        );
    }
    let row = |Part { name, metrics, rows, .. }: &Part<'_>| {
        vec![
            Cell::text(*name),
            count_cell(metrics.n).opening(rows.clone()),
            Points.cell(metrics.gap),
            Points.interval(metrics.gap_interval),
        ]
    };
    let twin = Table::of("Gap over time", &["Period", "Rows", "Gap", "95% interval"], all.clone(), row);
    let description = "Above the dashed line, it states more than it delivers. Periods without rows are left out.";
    [Block::figure("Gap over time", description, chart, twin)].into_iter().chain(parts::tables("Period", all)).collect()
}
