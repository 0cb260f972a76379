//! The confidence audit's figures.

use crate::audit::confidence::{BinRow, Metrics};
use crate::model::predictions::Reading;
use crate::present::chart::{Axis, BLUE, Chart, INKS, Ink, Mark, RED};
use crate::present::document::{Block, Cell, Table};
use crate::present::format::Format::{Percent, Points};
use crate::present::format::{count_cell, plural};

/// The most classes in the chart of gaps.
const GAP_ROWS: usize = 24;
/// Where series are overlaid, a bin with fewer rows stays off the line.
const THIN_BIN: u64 = 5;

fn frame(reading: Reading) -> Chart {
    let (stated, found) = if reading == Reading::Event {
        ("Stated probability", "How often it happened")
    } else {
        ("Stated confidence", "How often it was right")
    };
    Chart::new(Axis::share(stated), Axis::share(found))
}

fn bin_text(bin: &BinRow) -> String {
    format!(
        "Stated {}, actual {} ({}), {}",
        Percent.show(bin.mean_confidence),
        Percent.show(bin.accuracy),
        Percent.range(bin.interval),
        plural(bin.n, "row")
    )
}

fn bin_cells(bin: &BinRow) -> Vec<Cell> {
    vec![
        Percent.interval([bin.lower, bin.upper]),
        count_cell(bin.n),
        Percent.cell(bin.mean_confidence),
        Percent.cell(bin.accuracy),
        Percent.interval(bin.interval),
    ]
}

const BIN_COLUMNS: [&str; 5] = ["Bin", "Rows", "Stated", "Actual", "95% interval"];

/// `lesson` is what follows the numbers in the caption.
pub fn reliability<'a>(title: &str, metrics: &'a Metrics, reading: Reading, lesson: &str) -> Block<'a> {
    let mut chart = frame(reading);
    let bins = &metrics.bins;
    let curve = metrics.corp.curve.iter().flat_map(|&[from, to, value]| [(from, value), (to, value)]).collect();
    chart
        .add(Mark::Band(metrics.corp.band.clone()), Ink::Grey, "Range of a calibrated curve (90%)")
        .diagonal("Perfect")
        .add(Mark::Line(curve), RED, "Best rising curve")
        .add(Mark::Whiskers(bins.iter().map(|bin| bin.interval.map(|y| (bin.mean_confidence, y))).collect()), BLUE, "")
        .add(Mark::Dots(bins.iter().map(|bin| (bin.mean_confidence, bin.accuracy)).collect()), BLUE, "Bins (95%)");
    bins.iter().for_each(|bin| chart.hover((bin.mean_confidence, bin.accuracy), bin_text(bin)));
    chart.strip = Some(("Rows", bins.iter().map(|bin| [bin.lower, bin.upper, bin.n as f64]).collect()));
    let description = format!(
        "{}: stated {}, actual {}. {lesson}",
        plural(metrics.n, "row"),
        Percent.show(metrics.mean_confidence),
        Percent.show(metrics.accuracy)
    );
    Block::figure(
        title,
        description,
        chart,
        Table::of(format!("Bins: {title}"), &BIN_COLUMNS, bins, |bin| bin_cells(bin)),
    )
}

/// Several sets of bins on one diagram.
pub fn overlay<'a>(
    title: &str,
    description: &str,
    mut sets: Vec<(String, &'a [BinRow])>,
    reading: Reading,
) -> Block<'a> {
    let mut chart = frame(reading);
    sets.truncate(INKS);
    chart.diagonal("Perfect");
    for (index, (name, bins)) in sets.iter().enumerate() {
        let (full, thin): (Vec<&BinRow>, Vec<&BinRow>) = bins.iter().partition(|bin| bin.n >= THIN_BIN);
        let rows: Vec<_> = full
            .iter()
            .map(|bin| (bin.mean_confidence, bin.accuracy, (sets.len() <= 2).then_some(bin.interval)))
            .collect();
        chart.estimates(&rows, Ink::Series(index), name);
        chart.add(
            Mark::Rings(thin.iter().map(|bin| (bin.mean_confidence, bin.accuracy)).collect()),
            Ink::Series(index),
            "",
        );
        bins.iter()
            .for_each(|bin| chart.hover((bin.mean_confidence, bin.accuracy), format!("{name}: {}", bin_text(bin))));
    }
    chart.explain_rings(&format!("Hollow: under {THIN_BIN} rows"));
    let rows = sets.into_iter().flat_map(|(name, bins)| bins.iter().map(move |bin| (name.clone(), bin)));
    let row = |(name, bin): &(String, &BinRow)| [Cell::text(name)].into_iter().chain(bin_cells(bin)).collect();
    Block::figure(
        title,
        description,
        chart,
        Table::of(format!("Bins: {title}"), &[&["Series"], &BIN_COLUMNS[..]].concat(), rows, row),
    )
}

/// Gaps with their intervals, sorted. `rows` come largest first.
pub fn gaps<'a>(title: &str, mut rows: Vec<(&'a str, &'a Metrics)>) -> Block<'a> {
    let cut =
        if rows.len() > GAP_ROWS { format!(" The {GAP_ROWS} with the most rows are shown.") } else { String::new() };
    rows.truncate(GAP_ROWS);
    rows.sort_by(|a, b| b.1.gap.total_cmp(&a.1.gap));
    let ends = rows.iter().flat_map(|(_, metrics)| metrics.gap_interval).chain([0.0]);
    let mut chart = Chart::new(
        Axis::linear("Stated minus actual, in points", ends).points(),
        Axis::names("", rows.iter().map(|row| row.0)),
    );
    let placed = || rows.iter().enumerate().map(|(index, (name, metrics))| (index as f64, name, metrics));
    chart
        .add(Mark::Dashes(chart.upright(0.0)), Ink::Grey, "No gap")
        .add(Mark::Whiskers(placed().map(|(y, _, metrics)| metrics.gap_interval.map(|x| (x, y))).collect()), BLUE, "")
        .add(
            Mark::Dots(placed().map(|(y, _, metrics)| (metrics.gap, y)).collect()),
            BLUE,
            "Gap, with its 95% interval",
        );
    placed().for_each(|(y, name, metrics)| {
        chart.hover(
            (metrics.gap, y),
            format!("{name}: {} points ({})", Points.show(metrics.gap), Points.range(metrics.gap_interval)),
        )
    });
    let row = |(name, metrics): &(&str, &Metrics)| {
        vec![Cell::text(*name), count_cell(metrics.n), Points.cell(metrics.gap), Points.interval(metrics.gap_interval)]
    };
    let description = format!(
        "Right of the dashed line, it states more than it delivers. An interval that crosses the line could be chance.{cut}"
    );
    Block::figure(title, description, chart, Table::of(title, &["Name", "Rows", "Gap", "95% interval"], rows, row))
}
