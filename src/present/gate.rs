//! What changed against the reference series.

use super::document::{Block, Cell, Section, Table, Tone};
use super::forest::{Estimate, Plot};
use super::format::Format::Signed;
use super::format::{count_cell, name};
use crate::audit::gate::{Change, Gate};

pub fn section(gate: &Gate) -> Section<'_> {
    let mut changes: Vec<(String, &Change)> = Vec::new();
    for one in &gate.series {
        let whose = if gate.series.len() > 1 { format!("{}: ", one.name) } else { String::new() };
        let all = [&one.overall].into_iter().chain(&one.classes);
        changes.extend(all.map(|change| (format!("{whose}{}", change.name.as_deref().unwrap_or("All rows")), change)));
    }
    changes.sort_by(|a, b| {
        let order = |change: &Change| (change.name.is_some(), !change.regression);
        order(a.1).cmp(&order(b.1)).then(b.1.difference.total_cmp(&a.1.difference))
    });
    let estimate = |(name, change): &(String, &Change)| Estimate {
        name: name.clone(),
        n: change.n,
        value: change.difference,
        interval: change.interval,
        alarming: change.regression,
        rows: None,
    };
    let plot = Plot {
        title: format!("Change in {} from {}", gate.score, name(&gate.against)),
        description: "Right of 0 is worse. A regression is worse by more than the margin, and beyond chance once all these tests are allowed for.".to_owned(),
        kind: "Part",
        measure: "Change",
        axis: "New minus old",
        format: Signed,
        line: Some((gate.margin, "Margin")),
        alarm: "Regression",
    };
    let chart = plot.draw(changes.iter().map(estimate).collect());
    let row = |(name, change): &(String, &Change)| {
        let verdict = if change.regression { Tone::Problem.mark("Yes") } else { Cell::text("Not shown") };
        vec![
            Cell::text(name),
            verdict,
            count_cell(change.n),
            Signed.cell(change.difference),
            Signed.interval(change.interval),
        ]
    };
    let kept = gate.series.len() + changes.iter().filter(|(_, change)| change.regression).count();
    let table = Table::of("Every change", &["Part", "Regression", "Rows", "Change", "95% interval"], changes, row);
    Section { id: "gate", title: "What changed?", blocks: vec![chart, Block::Table(table.keeping(kept))] }
}
