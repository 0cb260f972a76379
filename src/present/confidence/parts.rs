//! Charts and tables for any list of selections: series, classes, groups, slices, choices or periods.

use super::charts;
use crate::audit::confidence::{Metrics, Series};
use crate::audit::finding::Tone;
use crate::model::predictions::Reading;
use crate::model::subset::Subset;
use crate::present::document::{Block, Cell, Table};
use crate::present::forest::{self, Estimate};
use crate::present::format::Format::{Decimal, Percent, Points};
use crate::present::format::count_cell;

/// A selection's metrics, with the way to its rows.
#[derive(Clone)]
pub struct Part<'a> {
    pub name: &'a str,
    pub metrics: &'a Metrics,
    pub reading: Reading,
    pub rows: Subset,
}

impl<'a> Part<'a> {
    pub fn whole(series: &'a Series) -> Self {
        let rows = Subset { series: series.name.clone(), title: "All rows".to_owned(), ..Subset::default() };
        Self { name: &series.name, metrics: &series.overall, reading: series.reading, rows }
    }

    /// `rows` is given the selection's name, and says which rows it has.
    pub fn of(series: &Series, metrics: &'a Metrics, rows: impl FnOnce(String) -> Subset) -> Self {
        let name = metrics.label();
        let rows = Subset { series: series.name.clone(), title: name.to_owned(), ..rows(name.to_owned()) };
        Self { name, metrics, reading: series.reading, rows }
    }

    fn verdict(&self) -> &'static str {
        self.metrics.verdict_words(self.reading)
    }

    pub fn diagram(&self) -> Block<'a> {
        charts::reliability(self.name, self.metrics, self.reading, &format!("{}.", self.verdict()), self.rows.clone())
    }

    fn has_problem(&self) -> bool {
        self.metrics.verdict.tone() == Tone::Problem
    }
}

/// Puts those with a problem first, the largest error first, so that no cut can drop them. The rest keep their order.
pub fn worst_first(parts: &mut [Part<'_>]) {
    let error = |part: &Part<'_>| if part.has_problem() { part.metrics.ece } else { -1.0 };
    parts.sort_by(|a, b| error(b).total_cmp(&error(a)));
}

/// The gaps, a diagram for each of the first `charted`, and the tables. `kind` heads the first column.
pub fn blocks<'a>(kind: &'static str, mut parts: Vec<Part<'a>>, charted: usize) -> Vec<Block<'a>> {
    if parts.is_empty() {
        return Vec::new();
    }
    worst_first(&mut parts);
    let mut blocks = vec![gaps(kind, &parts)];
    if charted > 0 {
        let cut = format!(
            "{charted} of {} are drawn: any with a problem, and then the largest. The tables hold all.",
            parts.len()
        );
        blocks.extend((parts.len() > charted).then_some(Block::Text(cut)));
        blocks.push(Block::Grid(parts.iter().take(charted).map(Part::diagram).collect()));
    }
    blocks.into_iter().chain(tables(kind, parts)).collect()
}

pub fn gaps<'a>(kind: &'static str, parts: &[Part<'a>]) -> Block<'a> {
    let estimate = |part: &Part<'_>| Estimate {
        name: part.name.to_owned(),
        n: part.metrics.n,
        value: part.metrics.gap,
        interval: part.metrics.gap_interval,
        alarming: part.has_problem(),
        rows: Some(part.rows.clone()),
    };
    let plot = forest::Plot {
        title: format!("Gap by {}", kind.to_lowercase()),
        description: "Right of the dashed line, it states more than it delivers. Among many, a few intervals miss the line by chance; the marked ones are off beyond that.".to_owned(),
        kind,
        measure: "Gap",
        axis: "Stated minus actual, in points",
        format: Points,
        line: Some((0.0, "No gap")),
        alarm: "Off by more than chance",
    };
    plot.draw(parts.iter().map(estimate).collect())
}

pub fn tables<'a>(kind: &'static str, parts: Vec<Part<'a>>) -> Vec<Block<'a>> {
    let calibration = |part: &Part<'_>| {
        let metrics = part.metrics;
        vec![
            Cell::text(part.name),
            metrics.verdict.tone().mark(part.verdict()),
            count_cell(metrics.n).opening(part.rows.clone()),
            count_cell(metrics.clusters),
            Percent.cell(metrics.mean_confidence),
            Percent.cell(metrics.accuracy),
            Points.cell(metrics.gap),
            Points.interval(metrics.gap_interval),
            Decimal.cell(metrics.ece),
            Decimal.cell(metrics.ece_floor.mean),
        ]
    };
    let scores = |&Part { name, metrics, .. }: &Part<'_>| {
        let rest = [metrics.corp.mcb, metrics.corp.dsc, metrics.corp.unc, metrics.smooth_ece, metrics.mce].map(Some);
        let rest = rest.into_iter().chain([metrics.log_loss, metrics.auroc]).map(|value| Decimal.cell(value));
        [Cell::text(name), Decimal.cell(metrics.brier), Decimal.interval(metrics.brier_interval)]
            .into_iter()
            .chain(rest)
            .collect()
    };
    let (by, problems) = (kind.to_lowercase(), parts.iter().filter(|part| part.has_problem()).count());
    let columns =
        [kind, "Verdict", "Rows", "Clusters", "Stated", "Actual", "Gap", "95% interval", "ECE", "ECE by chance"];
    let mut blocks = vec![Block::Table(
        Table::of(format!("Calibration by {by}"), &columns, parts.clone(), calibration)
            .without_empty_columns()
            .keeping(problems),
    )];
    if ["Series", "Class", "Choice"].contains(&kind) {
        let undefined = parts.iter().any(|part| part.metrics.log_loss.is_none() || part.metrics.auroc.is_none());
        let columns = [kind, "Brier", "95% interval", "MCB", "DSC", "UNC", "Smooth ECE", "MCE", "Log loss", "AUROC"];
        blocks.push(Block::Table(Table::of(format!("Scores by {by}"), &columns, parts, scores)));
        let dash = if undefined {
            " A dash: log loss is infinite after a certain miss, and AUROC is undefined when every outcome is the same."
        } else {
            ""
        };
        blocks.push(Block::text(format!("The Brier score is the miscalibration (MCB), less the gain from telling hits from misses (DSC), plus the outcomes' own uncertainty (UNC).{dash}")));
    }
    blocks
}
