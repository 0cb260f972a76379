//! Is one series better than another?

use crate::audit::confidence::{Comparison, Confidence};
use crate::present::document::{Block, Cell, Finding, Table, Tone};
use crate::present::format::Format::{Decimal, Points, Signed};
use crate::present::format::{count_cell, name, plural};

fn is_clear(pair: &Comparison) -> bool {
    pair.brier.interval[0] > 0.0 || pair.brier.interval[1] < 0.0
}

/// Which part of the Brier score accounts for most of the winner's lead.
fn cause(pair: &Comparison) -> &'static str {
    let sign = pair.brier.difference.signum();
    let parts = [
        (sign * pair.corp.mcb, "better calibration"),
        (-sign * pair.corp.dsc, "better discrimination"),
        (sign * pair.corp.unc, "outcomes that are easier to predict"),
    ];
    parts.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or("", |(_, words)| words)
}

fn ranked(pair: &Comparison) -> Finding {
    let [low, high] = pair.brier.interval;
    let (winner, loser, interval) =
        if pair.brier.difference <= 0.0 { (&pair.a, &pair.b, [-high, -low]) } else { (&pair.b, &pair.a, [low, high]) };
    let rows = pair.n_paired.map_or("unpaired".to_owned(), |rows| format!("on {}", plural(rows, "shared row")));
    let lead =
        format!("{} (95% interval {}, {rows})", Decimal.show(pair.brier.difference.abs()), Decimal.range(interval));
    if is_clear(pair) {
        Tone::Note.says(
            "better",
            format!("{} scores better than {}.", name(winner), name(loser)),
            format!("Its Brier score is lower by {lead}, mostly through {}.", cause(pair)),
        )
    } else {
        Tone::Unknown.says(
            "alike",
            format!("Cannot tell {} from {}.", name(winner), name(loser)),
            format!("The first has a Brier score lower by {lead}, which could be chance."),
        )
    }
}

pub fn blocks(result: &Confidence) -> Vec<Block<'_>> {
    let reading = |own: &str| result.series.iter().find(|series| series.name == own).map(|series| series.reading);
    let (pairs, unlike): (Vec<&Comparison>, Vec<&Comparison>) =
        result.comparisons.iter().partition(|pair| reading(&pair.a) == reading(&pair.b));
    let note = (!unlike.is_empty()).then(|| {
        Block::Note(format!(
            "Series that were read in different ways score different things, so {} left out here.",
            plural(unlike.len(), "pair is|pairs are")
        ))
    });
    note.into_iter().chain(if pairs.is_empty() { Vec::new() } else { compared(pairs) }).collect()
}

fn compared(pairs: Vec<&Comparison>) -> Vec<Block<'_>> {
    let mut clear: Vec<&Comparison> = pairs.iter().copied().filter(|pair| is_clear(pair) || pairs.len() == 1).collect();
    clear.sort_by(|a, b| b.brier.difference.abs().total_cmp(&a.brier.difference.abs()));
    let mut findings: Vec<Finding> = clear.iter().take(3).map(|pair| ranked(pair)).collect();
    if clear.len() < pairs.len() {
        let lead = format!("Cannot tell for {} of {} pairs.", pairs.len() - clear.len(), pairs.len());
        findings.push(Tone::Unknown.says("alike", lead, "Their differences in Brier score could be chance."));
    }
    let scores = |pair: &&Comparison| {
        let better = if pair.brier.difference < 0.0 { "A" } else { "B" };
        let verdict = if is_clear(pair) {
            Tone::Note.mark(format!("{better} is better"))
        } else {
            Tone::Unknown.mark("Cannot tell")
        };
        let head = [
            Cell::text(&pair.a),
            Cell::text(&pair.b),
            verdict,
            count_cell(pair.n_paired),
            Signed.cell(pair.brier.difference),
            Signed.interval(pair.brier.interval),
        ];
        head.into_iter().chain([pair.corp.mcb, pair.corp.dsc, pair.corp.unc].map(|part| Signed.cell(part))).collect()
    };
    let calibration = |pair: &&Comparison| {
        let differences = [pair.gap, pair.accuracy]
            .into_iter()
            .flat_map(|one| [Points.cell(one.difference), Points.interval(one.interval)]);
        let errors = [&pair.ece.a, &pair.ece.b]
            .into_iter()
            .flat_map(|side| [Decimal.cell(side.ece), Decimal.cell(side.floor.mean)]);
        [Cell::text(&pair.a), Cell::text(&pair.b)].into_iter().chain(differences).chain(errors).collect()
    };
    vec![
        Block::Findings(findings),
        Block::Table(Table::of(
            "Brier score, A minus B",
            &["A", "B", "Verdict", "Paired rows", "Brier", "95% interval", "MCB", "DSC", "UNC"],
            pairs.clone(),
            scores,
        )),
        Block::Table(Table::of(
            "Gap and hit rate, A minus B",
            &["A", "B", "Gap", "95% interval", "Actual", "95% interval", "ECE of A", "Floor", "ECE of B", "Floor"],
            pairs,
            calibration,
        )),
        Block::text(
            "Series are paired when they share a table's rows or an id column, and are then compared on the shared rows only. The intervals make no allowance for the number of pairs. A better Brier score means better probabilities, not more right answers.",
        ),
    ]
}
