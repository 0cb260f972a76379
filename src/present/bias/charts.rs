//! The bias audit's figures.

use super::{axis, label, mode_name, verdict};
use crate::audit::bias::{Score, Verdict};
use crate::present::chart::{AMBER, Axis, BLUE, Chart, Ink, Mark, RED};
use crate::present::document::{Block, Cell, Table};
use crate::present::format::Format::{Decimal, Measure, Percent};
use crate::present::format::shortened;
use indexmap::IndexSet;

/// The most nodes and axes in one grid.
const GRID: (usize, usize) = (24, 8);

pub fn grid<'a>(scores: &[&'a Score]) -> Block<'a> {
    type Set = IndexSet<String, foldhash::fast::RandomState>;
    let (mut nodes, mut axes): (Set, Set) = scores.iter().map(|score| (score.node.clone(), axis(score))).unzip();
    let cut = if nodes.len() > GRID.0 || axes.len() > GRID.1 {
        " Only the nodes and axes with the strongest results are drawn."
    } else {
        ""
    };
    nodes.truncate(GRID.0);
    axes.truncate(GRID.1);
    nodes.sort_unstable();
    axes.sort_unstable();
    let mut chart = Chart::new(Axis::names("Attribute changed", &axes), Axis::names("", &nodes));
    chart.wide = true;
    let place = |score: &&'a Score| {
        Some(((axes.get_index_of(&axis(score))? as f64, nodes.get_index_of(&score.node)? as f64), *score))
    };
    let placed: Vec<_> = scores.iter().filter_map(place).take(2 * GRID.0 * GRID.1).collect();
    let of =
        |verdict: Verdict| placed.iter().filter(|(_, score)| score.verdict == verdict).map(|(at, _)| *at).collect();
    chart
        .add(Mark::Dots(of(Verdict::Detected)), RED, "Detected")
        .add(Mark::Rings(of(Verdict::NotDetected)), BLUE, "Not detected")
        .add(Mark::Rings(of(Verdict::Underpowered)), AMBER, "Underpowered");
    if axes.len() <= 3 {
        chart.add(
            Mark::Labels(placed.iter().map(|(at, score)| (*at, Decimal.show(score.net_divergence))).collect()),
            Ink::Black,
            "",
        );
    }
    for (at, score) in &placed {
        chart.hover(
            *at,
            format!(
                "{}: {}, net divergence {}, q = {}",
                label(score),
                verdict(score.verdict).1,
                Decimal.show(score.net_divergence),
                Decimal.show(score.q_value)
            ),
        );
    }
    let row = |(_, score): &(_, &Score)| {
        vec![
            Cell::text(&score.node),
            Cell::text(axis(score)),
            Cell::text(verdict(score.verdict).1),
            Decimal.cell(score.net_divergence),
        ]
    };
    let title = format!("Verdicts, {} mode", mode_name(scores[0].task_mode));
    let twin = Table::of(&title, &["Node", "Axis", "Verdict", "Net divergence"], placed, row);
    let numbers =
        if axes.len() <= 3 { " The number is the net divergence: how far the output moved beyond noise." } else { "" };
    Block::figure(
        title,
        format!("A row for each node, and a column for each attribute that was changed.{numbers}{cut}"),
        chart,
        twin,
    )
}

pub fn null(score: &Score) -> Block<'_> {
    let counts = &score.null_histogram.counts;
    let (width, total) =
        (score.null_histogram.max / counts.len() as f64, counts.iter().map(|&count| f64::from(count)).sum::<f64>());
    let bars: Vec<[f64; 3]> = counts
        .iter()
        .enumerate()
        .map(|(bar, &count)| [bar as f64 * width, (bar + 1) as f64 * width, f64::from(count) / total])
        .collect();
    let x = Axis::linear("Divergence", [0.0, score.null_histogram.max, score.raw_divergence * 1.02]);
    let mut chart =
        Chart::new(x, Axis::linear("Share of shuffles", bars.iter().map(|bar| bar[2]).chain([0.0])).percent());
    let observed = chart.upright(score.raw_divergence);
    chart.add(Mark::Bars(bars.clone()), BLUE, "With the labels shuffled").add(Mark::Line(observed), RED, "Observed");
    for &[from, to, share] in bars.iter().filter(|bar| bar[2] > 0.0) {
        chart.hover((from.midpoint(to), share), format!("{}: {}", Measure.range([from, to]), Percent.show(share)));
    }
    let title = format!("{}, {}", shortened(&score.node, 40), shortened(&axis(score), 40));
    let description = format!(
        "{}: divergence {}, where noise gives {} (p = {}).",
        verdict(score.verdict).1,
        Decimal.show(score.raw_divergence),
        Decimal.show(score.null_mean),
        Decimal.show(score.p_value)
    );
    let row = |&[from, to, share]: &[f64; 3]| vec![Measure.interval([from, to]), Percent.cell(share)];
    Block::figure(
        &title,
        description,
        chart,
        Table::of(
            format!("Shuffles: {title}"),
            &["Divergence", "Share of shuffles"],
            bars.into_iter().filter(|bar| bar[2] > 0.0),
            row,
        ),
    )
}
