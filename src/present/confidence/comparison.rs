//! Is one series better than another?

use crate::audit::confidence::{Comparison, Confidence};
use crate::present::document::{Block, Cell, Table, Tone};
use crate::present::format::Format::{Decimal, Points, Signed};
use crate::present::format::{count_cell, plural};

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
    let among = pairs.len();
    let scores = move |pair: &&Comparison| {
        let better = if pair.brier.difference < 0.0 { "A" } else { "B" };
        let verdict = if pair.is_clear(among) {
            Tone::Note.mark(format!("{better} is better"))
        } else {
            Cell::text("Cannot tell")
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
            "Series are paired when they share a table's rows or an id column, and are then compared on the shared rows only. Each interval is 95% on its own, and the verdicts allow for the number of pairs. The Brier difference is split into miscalibration (MCB), less what is gained by telling hits from misses (DSC), plus how uncertain the outcomes are (UNC). A better Brier score means better probabilities, not more right answers.",
        ),
    ]
}
