//! Tables of stated confidences and outcomes.

mod choices;
mod plan;

use super::labels::{Labels, make_distinct, slot};
use super::log::Log;
use super::notice::{BadRow, Notice, Skips, listed};
use super::table::{Cell, Columns, Refusal, Row, Spreads};
use super::{File, each_file, limits};
use crate::error::{Error, Result};
use crate::options::Options;
use crate::stats::forecasts::{Forecast, Forecasts};
use crate::stats::rng::fingerprint;
use crate::stats::sum::OrderFreeSum;
use plan::{Outcome, Plan, Stated};
use serde::{Deserialize, Serialize};

/// What the stated number is the probability of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    /// That the outcome is 1.
    Event,
    /// That the chosen answer is right.
    TopLabel,
}

/// One forecaster.
pub struct Series {
    pub name: String,
    pub reading: Reading,
    pub rows_skipped: u64,
    pub synthetic_excluded: u64,
    pub multiclass_brier: Option<f64>,
    pub overall: Forecasts,
    /// Sorted by name.
    pub classes: Vec<(String, Forecasts)>,
    /// The rows one by one, when there are other series to pair them with.
    pub rows: Vec<Keyed>,
    /// The series with the same number here come from the same rows of one table.
    pub table: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Keyed {
    pub row: u32,
    /// A digest of the id column's value.
    pub id: Option<std::num::NonZeroU64>,
    pub forecast: Forecast,
    pub count: u64,
}

/// One series, while its rows come in.
#[derive(Default)]
struct Gathered {
    /// The rows without a class, then each class's.
    forecasts: Vec<Vec<Forecast>>,
    counts: Vec<Vec<u64>>,
    keyed: Vec<Keyed>,
    n: u64,
    squared_error: Option<OrderFreeSum>,
    skips: Skips,
}

#[derive(Default)]
struct Seen {
    series: Vec<Gathered>,
    classes: Labels,
    filters: Labels,
    spreads: Spreads,
    synthetic: u64,
    /// Whether some row's labels are more than a 0 or 1 and its prediction p ≥ 0.5.
    beyond_threshold: bool,
}

pub fn read(files: Vec<File<'_>>, options: &Options, log: &mut Log) -> Result<Vec<Series>> {
    let several = files.len() > 1;
    let per_file = each_file(files, log, |file, log| read_file(file, several, options, log))?;
    let mut all: Vec<Series> = per_file.into_iter().flatten().collect();
    make_distinct(all.iter_mut().map(|series| &mut series.name));
    Ok(all)
}

fn read_file(file: &mut File<'_>, several_files: bool, options: &Options, log: &mut Log) -> Result<Vec<Series>> {
    let plan = |columns: &Columns, seen: Option<&Seen>| Plan::choose(columns, seen, several_files, options);
    let (plan, mut seen, mut pass) = file.table.read(options, plan, take)?;
    let columns = &file.table.columns;
    let (mut all, mut left_out, mut notices) = (Vec::new(), Vec::new(), plan.notices(columns));
    let mut gathered = std::mem::take(&mut seen.series);
    let (shared_skips, mut causes) = (pass.skips.count(), Vec::new());
    for (index, one) in gathered.iter_mut().enumerate() {
        let name = match &plan.stated {
            Stated::Columns { scales, inferred } => {
                let (scale, name) = (&scales[index], columns[scales[index].column].name.clone());
                match scale.check(columns, &seen.spreads) {
                    Ok(notice) if one.n > 0 => notices.extend(notice),
                    Err(error) if !inferred => return Err(error),
                    _ => {
                        left_out.push(name);
                        causes.push(std::mem::take(&mut one.skips));
                        continue;
                    }
                }
                log.scaled(columns, "confidence", scale);
                name
            }
            Stated::Choices { column, .. } => columns[*column].name.clone(),
            Stated::Harness { .. } if one.n == 0 => {
                left_out.push(seen.filters.name(index));
                causes.push(std::mem::take(&mut one.skips));
                continue;
            }
            Stated::Harness { .. } if seen.filters.len() == 1 && seen.filters.bytes(0).is_empty() => "none".to_owned(),
            Stated::Harness { .. } => seen.filters.name(index),
        };
        let rows_skipped = shared_skips + one.skips.count();
        notices.extend(std::mem::take(&mut one.skips).into_notices());
        if one.n > 0 {
            let table = matches!(plan.stated, Stated::Columns { .. }).then_some(log.read_as.len());
            all.push(Series { name, rows_skipped, table, ..finish(std::mem::take(one), &plan, &seen) });
        }
    }
    if all.is_empty() {
        pass.skips = causes.into_iter().chain([pass.skips]).max_by_key(Skips::count).unwrap_or_default();
        return Err(if seen.synthetic > 0 && pass.skips.count() == 0 {
            Error::unclear("every row is synthetic").remedy("Keep them with --include-synthetic.")
        } else {
            pass.nothing_usable(columns)
        });
    }
    plan.log(columns, log);
    log.notice(pass.into_notices().chain(notices));
    log.notice(left_out_notices(&left_out, &all, seen.synthetic).chain(seen.classes.lookalikes("classes")));
    if several_files {
        let alone = all.len() == 1;
        all.iter_mut().for_each(|series| {
            series.name = if alone { file.name.to_owned() } else { format!("{}: {}", file.name, series.name) }
        });
    }
    Ok(all)
}

fn left_out_notices(empty: &[String], all: &[Series], synthetic: u64) -> impl Iterator<Item = Notice> {
    let classless =
        |series: &Series| (series.overall.n() - series.classes.iter().map(|(_, class)| class.n()).sum::<f64>()) as u64;
    let classless = all.iter().filter(|series| !series.classes.is_empty()).map(classless).max().unwrap_or(0);
    [
        ("series_left_out", empty.len() as u64, format!("No usable probabilities, so no series: {}.", listed(empty))),
        (
            "synthetic_excluded",
            synthetic,
            format!("Synthetic rows left out: {synthetic}. --include-synthetic keeps them."),
        ),
        ("no_class", classless, format!("Rows without a class, which count only overall: {classless}.")),
    ]
    .into_iter()
    .filter(|(_, count, _)| *count > 0)
    .map(|(code, count, message)| Notice::new(code, message).times(count))
}

fn finish(gathered: Gathered, plan: &Plan, seen: &Seen) -> Series {
    let Gathered { forecasts, mut counts, keyed, n, squared_error, .. } = gathered;
    let sample = |rows: Vec<Forecast>, counts: Vec<u64>| {
        if plan.count.is_some() {
            Forecasts::counted(rows.into_iter().zip(counts).collect())
        } else {
            Forecasts::new(rows)
        }
    };
    counts.resize(forecasts.len(), Vec::new());
    let mut samples: Vec<Forecasts> =
        forecasts.into_iter().zip(counts).map(|(rows, counts)| sample(rows, counts)).collect();
    let overall = if samples.len() == 1 { samples.remove(0) } else { Forecasts::merged(samples.iter()) };
    let named = samples.into_iter().skip(1).enumerate().filter(|(_, sample)| sample.n() > 0.0);
    let mut classes: Vec<_> = named.map(|(class, sample)| (seen.classes.name(class), sample)).collect();
    classes.sort_by(|a, b| a.0.cmp(&b.0));
    Series {
        name: String::new(),
        reading: plan.reading,
        rows_skipped: 0,
        synthetic_excluded: seen.synthetic,
        multiclass_brier: squared_error.map(|sum| sum.total() / n as f64),
        overall,
        classes,
        rows: keyed,
        table: None,
    }
}

fn take(plan: &Plan, seen: &mut Seen, row: &Row<'_>) -> Result<(), Refusal> {
    let count = plan.count.map_or(Ok(1), |column| row.count(column))?;
    if count as f64 > limits::COUNTED_ROWS {
        return Err(too_many_counted().into());
    }
    let marked = plan
        .synthetic
        .filter(|&column| !row.cell(column).is_missing())
        .map_or(Ok(false), |column| row.boolean(column))?;
    if marked || row.optional(plan.authority).bytes().eq_ignore_ascii_case(b"synthetic") {
        seen.synthetic = seen.synthetic.saturating_add(count);
        return Ok(());
    }
    let class = match row.optional(plan.class) {
        Cell::Missing => 0,
        name => 1 + seen.classes.group(&name, "classes")?,
    };
    let Seen { series, filters, spreads, beyond_threshold, .. } = seen;
    let mut add = |index: usize, found: Result<(f64, bool, Option<f64>), BadRow>| {
        let one = slot(series, index);
        match found.map(|(p, hit, error)| (Forecast::new(p, hit), error)) {
            Ok((Some(forecast), error)) if count > 0 => one.add(forecast, error, class, count, plan, row)?,
            Ok(_) => {}
            Err(bad) => one.skips.add(bad, row.place),
        }
        Ok(())
    };
    match (&plan.stated, &plan.outcome) {
        (Stated::Columns { scales, .. }, outcome) => {
            // What decides the scale and the reading must not depend on the reading, so the outcome is judged last.
            let hit = outcome.read(row, plan.reading);
            for (index, scale) in scales.iter().enumerate() {
                let stated = scale.read(row, spreads, count);
                *beyond_threshold |= stated.as_ref().is_ok_and(|&p| outcome.is_beyond_threshold(row, p));
                if let Ok(&hit) = hit.as_ref() {
                    add(index, stated.map(|p| (p, hit, None)))?;
                }
            }
            Ok(hit.map(drop)?)
        }
        (&Stated::Choices { column, logits }, outcome) => {
            add(0, Ok(choices::labelled(row, column, logits, outcome, plan.reading)?))
        }
        (&Stated::Harness { responses, filter, doubled }, outcome) => {
            let index = filters.group(&row.optional(filter), "filters")?;
            add(
                index,
                choices::harness(row, responses, doubled).and_then(|p| Ok((p, outcome.read(row, plan.reading)?, None))),
            )
        }
    }
}

fn too_many_counted() -> Error {
    Error::input("the counts are past the limit of 10¹⁵ rows")
}

impl Gathered {
    #[inline(always)]
    fn add(
        &mut self,
        forecast: Forecast,
        squared_error: Option<f64>,
        class: usize,
        count: u64,
        plan: &Plan,
        row: &Row<'_>,
    ) -> Result<()> {
        self.n += count;
        slot(&mut self.forecasts, class).push(forecast);
        if plan.count.is_some() {
            slot(&mut self.counts, class).push(count);
        }
        if let Some(error) = squared_error {
            self.squared_error.get_or_insert_default().add(error, count);
        }
        if plan.pairs {
            let id = Some(row.optional(plan.id)).filter(|id| !id.is_missing());
            let id = id.and_then(|id| fingerprint([id.id().as_bytes()]).try_into().ok());
            self.keyed.push(Keyed { row: row.place.row as u32, id, forecast, count });
        }
        if self.n as f64 > limits::COUNTED_ROWS { Err(too_many_counted()) } else { Ok(()) }
    }
}

impl Outcome {
    #[inline(always)]
    fn read(&self, row: &Row<'_>, reading: Reading) -> Result<bool, BadRow> {
        match *self {
            Self::Labels { truth, predicted } if reading == Reading::TopLabel => {
                let (truth, predicted) = (row.filled(truth)?, row.filled(predicted)?);
                Ok(truth.same(&predicted) || truth.text().to_lowercase() == predicted.text().to_lowercase())
            }
            Self::Binary(column) | Self::Index(column) | Self::Labels { truth: column, .. } => row.boolean(column),
        }
    }

    /// Whether the row shows a third class, or a prediction that is not just p ≥ 0.5. A missing
    /// prediction or a stray truth, such as 0.5 for a tie, shows neither.
    #[inline]
    fn is_beyond_threshold(&self, row: &Row<'_>, p: f64) -> bool {
        let Self::Labels { truth, predicted } = *self else { return false };
        let (third_class, predicted) =
            (row.cell(truth).count(false).is_some_and(|class| class > 1), row.cell(predicted));
        third_class || !(predicted.is_missing() || predicted.boolean().is_some_and(|yes| yes == (p >= 0.5) || p == 0.5))
    }
}
