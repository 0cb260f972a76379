//! The error-bars audit: when it says ± 2, is it within 2 as often as that promises?

mod compare;
mod findings;
mod metrics;
mod normal;
mod parts;
mod pictures;
mod quantiles;
mod result;
mod verdict;

pub use findings::{factor, findings, promised};
pub use parts::rows_behind;
pub use result::*;

use super::Progress;
use super::breakdown::{Breakdown, slices};
use crate::error::Result;
use crate::model::estimates::{Bars, Estimates};
use crate::options::catalogue::ErrorBarsOptions;
use metrics::Selection;
use parts::{CutSeries, OrderedSeries};

pub fn run(all: &[Estimates], options: &ErrorBarsOptions, progress: Progress<'_>) -> Result<ErrorBars> {
    let orders: Vec<Vec<u32>> = all.iter().map(Estimates::in_order).collect();
    let sides: Vec<OrderedSeries<'_>> =
        all.iter().zip(&orders).map(|(series, rows)| OrderedSeries { series, rows }).collect();
    let gate = options.against.as_ref().map(|wanted| compare::gate(wanted, options.margin, &sides)).transpose()?;
    let (mut series, cut): (_, Vec<_>) = (Vec::new(), sides.iter().copied().map(CutSeries::new).collect());
    for (&side, cut) in sides.iter().zip(&cut) {
        series.push(Series { breakdown: Breakdown::of(cut), ..one_series(side) });
        progress(series.len() as f64 / (sides.len() + 1) as f64);
    }
    let shares = verdict::risk_shares(&series);
    for (series, cut) in series.iter_mut().zip(cut) {
        let search = shares.search(!series.breakdown.groups.is_empty(), sides.len());
        series.breakdown.slices = slices::search(&cut, verdict::for_width(search, series.score));
        verdict::judge(series, &shares, search);
    }
    Ok(ErrorBars { comparisons: compare::all(&series, &sides), series, gate })
}

fn one_series(side: OrderedSeries<'_>) -> Series {
    let OrderedSeries { series, rows } = side;
    let whole = Selection::new(series, rows);
    let overall = whole.metrics(None);
    let axes = match &series.values.bars {
        Bars::States(states) => {
            states.axis_names.iter().zip(&states.axes).map(|(name, axis)| whole.axis(name, axis)).collect()
        }
        _ => Vec::new(),
    };
    let curve = whole.curve();
    drop(whole);
    Series {
        name: series.name.clone(),
        subject: series.values.subject.clone(),
        score: metrics::score_of(&series.values.bars),
        rows_used: series.values.rows_used,
        rows_skipped: series.rows_skipped,
        has_given_errors: series.values.has_given_errors,
        time_column: series.context.times.as_ref().map(|times| times.column.clone()),
        is_dated: series.context.times.as_ref().is_some_and(|times| times.is_dated),
        classes: series
            .context
            .class_rows(rows.iter().copied())
            .iter()
            .map(|(name, rows)| Selection::new(series, rows).metrics(Some(name)))
            .collect(),
        breakdown: Breakdown::default(),
        axes,
        curve,
        band: pictures::band(overall.effective_n),
        pictures: pictures::all(series, rows),
        overall,
    }
}
