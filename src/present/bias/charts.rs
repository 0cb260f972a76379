//! The figures of the evidence: all the verdicts at a glance, and each score against its noise.

use super::verdicts::{mark_all, words};
use crate::audit::bias::Score;
use crate::present::chart::{Axis, BLUE, Chart, Ink, Mark, RED};
use crate::present::document::{Block, Cell, Table};
use crate::present::format::Format::{Decimal, Measure, Percent};
use crate::present::format::shortened;
use indexmap::IndexSet;

const MOST_NODES: usize = 24;
const MOST_AXES: usize = 12;
/// The letters that fit across the grid, and those that the columns' names may take together.
const LINE: usize = 54;
const HEADINGS: usize = 48;

/// Each node's name has a line to itself. Axes whose names would be cut are numbered, with a key below.
pub fn grid<'a>(scores: &[&'a Score]) -> Vec<Block<'a>> {
    type Set = IndexSet<String, foldhash::fast::RandomState>;
    let (mut nodes, mut axes): (Set, Set) = scores.iter().map(|score| (score.node.clone(), score.change())).unzip();
    let is_cut = nodes.len() > MOST_NODES || axes.len() > MOST_AXES;
    nodes.truncate(MOST_NODES);
    axes.truncate(MOST_AXES);
    nodes.sort_unstable();
    axes.sort_unstable();
    let fit = axes.iter().all(|axis| axis.chars().count() * axes.len() <= HEADINGS);
    let numbers = || (1..=axes.len()).map(|number| number.to_string());
    let x = if fit {
        Axis::names("Attribute changed", &axes)
    } else {
        Axis::names("Attribute changed, by its number below", numbers())
    };
    let left = x.ends()[0];
    let mut chart = Chart::new(x, Axis::captioned_rows(nodes.len()));
    let name = |(row, node): (usize, &String)| ((left, Axis::caption_of(row)), shortened(node, LINE));
    chart.add(Mark::Labels(nodes.iter().enumerate().map(name).collect()), Ink::Black, "");
    let place = |&score: &&'a Score| {
        Some(((axes.get_index_of(&score.change())? as f64, Axis::line_of(nodes.get_index_of(&score.node)?)), score))
    };
    let placed: Vec<_> = scores.iter().filter_map(place).take(2 * MOST_NODES * MOST_AXES).collect();
    mark_all(&mut chart, &placed, true);
    let row = |(_, score): &(_, &Score)| {
        vec![
            Cell::text(&score.node),
            Cell::text(score.change()),
            Cell::text(words(score.verdict)),
            Decimal.cell(score.net_divergence),
        ]
    };
    let title = format!("Verdicts, {} mode", scores[0].task_mode.name());
    let twin = Table::of(&title, &["Node", "Axis", "Verdict", "Net divergence"], placed, row);
    let cut = if is_cut { " Only the nodes and axes with the strongest results are drawn." } else { "" };
    let description = format!("A row for each node, and a column for each attribute that was changed.{cut}");
    let key = (!fit).then(|| {
        Block::text(
            numbers().zip(&axes).map(|(number, axis)| format!("{number}:\u{a0}{axis}")).collect::<Vec<_>>().join(" · "),
        )
    });
    [Block::figure(title, description, chart, twin)].into_iter().chain(key).collect()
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
    let title = format!("{}, {}", shortened(&score.node, 40), shortened(&score.change(), 40));
    let description = format!(
        "{}: divergence {}, where noise gives {} (p = {}).",
        words(score.verdict),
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
