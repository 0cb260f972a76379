//! The error-bars audit: when it says ± 2, is it within 2 as often as that promises?

mod compare;
mod findings;
mod metrics;
mod normal;
mod pictures;
mod quantiles;
mod result;
mod verdict;

pub use findings::{factor, findings, promised};
pub use result::*;

use super::Progress;
use crate::error::Result;
use crate::model::estimates::{Bars, Estimates};
use crate::options::catalogue::ErrorBarsOptions;
use compare::Side;
use metrics::Selection;

pub fn run(all: &[Estimates], options: &ErrorBarsOptions, progress: Progress<'_>) -> Result<ErrorBars> {
    let orders: Vec<Vec<u32>> = all.iter().map(Estimates::in_order).collect();
    let sides: Vec<Side<'_>> = all.iter().zip(&orders).map(|(series, rows)| Side { series, rows }).collect();
    let gate = options.against.as_ref().map(|wanted| compare::gate(wanted, options.margin, &sides)).transpose()?;
    let mut series = Vec::new();
    for &side in &sides {
        series.push(one_series(side));
        progress(series.len() as f64 / (sides.len() + 1) as f64);
    }
    verdict::judge(&mut series);
    Ok(ErrorBars { comparisons: compare::all(&series, &sides), series, gate })
}

/// Each class that has rows, with those rows in the order of time, sorted by name.
fn classes<'a>(Side { series, rows }: Side<'a>) -> Vec<(&'a String, Vec<u32>)> {
    let Some(classes) = &series.labels.classes else { return Vec::new() };
    let mut groups = vec![Vec::new(); classes.names.len() + 1];
    rows.iter().for_each(|&row| groups[usize::from(classes.codes[row as usize])].push(row));
    let mut named: Vec<_> = classes.names.iter().zip(groups.into_iter().skip(1)).collect();
    named.retain(|(_, rows)| !rows.is_empty());
    named.sort_by(|a, b| a.0.cmp(b.0));
    named
}

fn one_series(side: Side<'_>) -> Series {
    let Side { series, rows } = side;
    let whole = Selection::new(series, rows);
    let overall = whole.metrics(None);
    let axes = match &series.bars {
        Bars::States(states) => {
            states.axis_names.iter().zip(&states.axes).map(|(name, axis)| whole.axis(name, axis)).collect()
        }
        _ => Vec::new(),
    };
    let curve = whole.standardised.map_or(Vec::new(), |errors| errors.curve());
    Series {
        name: series.name.clone(),
        subject: series.subject.clone(),
        score: metrics::score_of(&series.bars),
        rows_used: series.rows_used,
        rows_skipped: series.rows_skipped,
        has_given_errors: series.has_given_errors,
        time_column: series.time_column.clone(),
        is_dated: series.is_dated,
        classes: classes(side).iter().map(|(name, rows)| Selection::new(series, rows).metrics(Some(name))).collect(),
        axes,
        curve,
        band: pictures::band(overall.effective_n),
        pictures: pictures::all(series, rows),
        overall,
    }
}
