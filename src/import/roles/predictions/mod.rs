//! Tables of stated confidences and outcomes.

mod choices;
mod plan;

use crate::error::{Error, Result};
use crate::import::labels::{Labels, make_distinct, slot};
use crate::import::log::Log;
use crate::import::notice::{BadRow, Notice, Skips, listed};
use crate::import::roles::each_file;
use crate::import::roles::pass::Refusal;
use crate::import::roles::scale::Spreads;
use crate::import::table::{Cell, Columns, Row};
use crate::import::{File, limits};
use crate::model::predictions::{Origin, Predictions, Reading, Rows};
use crate::options::Options;
use crate::stats::rng::fingerprint;
use crate::stats::sum::OrderFreeSum;
use plan::{Outcome, Plan, Stated};

/// One series, while its rows come in.
#[derive(Default)]
struct Gathered {
    rows: Rows,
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

pub fn read(files: Vec<File<'_>>, options: &Options, log: &mut Log) -> Result<Vec<Predictions>> {
    let several = files.len() > 1;
    let per_file = each_file(files, log, |file, log| read_file(file, several, options, log))?;
    let mut all: Vec<Predictions> = per_file.into_iter().flatten().collect();
    make_distinct(all.iter_mut().map(|series| &mut series.name));
    Ok(all)
}

fn read_file(file: &mut File<'_>, several_files: bool, options: &Options, log: &mut Log) -> Result<Vec<Predictions>> {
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
                log.scaled(columns, "confidence", scale.column, scale.top);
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
            all.push(Predictions {
                name,
                rows_skipped,
                table,
                ..finish(std::mem::take(one), &plan, &seen, log.read_as.len() - 1)
            });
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

fn left_out_notices(empty: &[String], all: &[Predictions], synthetic: u64) -> impl Iterator<Item = Notice> {
    let classless = |series: &Predictions| {
        let classes = series.rows.classes.as_ref().filter(|classes| classes.codes.iter().any(|&code| code > 0))?;
        Some(series.rows.all().filter(|&row| classes.codes[row as usize] == 0).map(|row| series.rows.count(row)).sum())
    };
    let classless = all.iter().filter_map(classless).max().unwrap_or(0);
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

fn finish(gathered: Gathered, plan: &Plan, seen: &Seen, table: usize) -> Predictions {
    let Gathered { mut rows, n, squared_error, .. } = gathered;
    if let Some(classes) = &mut rows.classes {
        classes.names = (0..seen.classes.len()).map(|class| seen.classes.name(class)).collect();
    }
    rows.origins = vec![Origin { table, rows: rows.len() }];
    Predictions {
        reading: plan.reading,
        synthetic_excluded: seen.synthetic,
        multiclass_brier: squared_error.map(|sum| sum.total() / n as f64),
        rows,
        ..Predictions::default()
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
        match found {
            Ok((p, hit, error)) if count > 0 && (0.0..=1.0).contains(&p) => {
                one.add((p, hit), error, class, count, plan, row)?
            }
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
        (p, hit): (f64, bool),
        squared_error: Option<f64>,
        class: usize,
        count: u64,
        plan: &Plan,
        row: &Row<'_>,
    ) -> Result<()> {
        self.n += count;
        self.rows.numbers.push(p.abs());
        self.rows.outcomes.push(hit);
        self.rows.places.push(row.place.row as u32);
        self.rows.counts.extend(plan.count.map(|_| count));
        if plan.class.is_some() {
            self.rows.classes.get_or_insert_default().codes.push(class as u16);
        }
        if let Some(error) = squared_error {
            self.squared_error.get_or_insert_default().add(error, count);
        }
        if plan.pairs && plan.id.is_some() {
            let id = row.optional(plan.id);
            self.rows.items.push(if id.is_missing() { 0 } else { fingerprint([id.id().as_bytes()]) });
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
