//! Tables of stated confidences and outcomes.

mod attributes;
mod choices;
mod context;
mod levels;
mod plan;

use crate::error::{Error, Result};
use crate::import::labels::{make_distinct, slot};
use crate::import::log::Log;
use crate::import::notice::{BadRow, Notice, Skips, listed};
use crate::import::roles::pass::Refusal;
use crate::import::roles::read_each;
use crate::import::roles::repeats::{any_repeats, digest};
use crate::import::roles::scale::Spreads;
use crate::import::table::{Columns, Row};
use crate::import::{File, limits};
use crate::model::predictions::{Distributions, Origin, Predictions, Reading, Rows};
use crate::options::Options;
use crate::stats::sum::OrderFreeSum;
use context::Context;
use plan::{Outcome, Plan, Stated};

/// One series, while its rows come in.
#[derive(Default)]
struct Gathered {
    numbers: Vec<f64>,
    outcomes: Vec<bool>,
    picks: Vec<u32>,
    shares: Vec<f64>,
    labels: Vec<u16>,
    width: usize,
    n: u64,
    squared_error: Option<OrderFreeSum>,
    skips: Skips,
}

#[derive(Default)]
struct Seen {
    series: Vec<Gathered>,
    context: Context,
    spreads: Spreads,
    synthetic: u64,
    /// Whether some row's labels are more than a 0 or 1 and its prediction p ≥ 0.5.
    beyond_threshold: bool,
}

pub fn read(files: Vec<File<'_>>, options: &Options, log: &mut Log) -> Result<Vec<Predictions>> {
    let several = files.len() > 1;
    let per_file = read_each(files, options, log, |file, options, log| read_file(file, several, options, log))?;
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
    let mut clustered = None;
    let (shared_skips, mut causes) = (pass.skips.count(), Vec::new());
    for (index, one) in gathered.iter_mut().enumerate() {
        let (value, part) = (index / plan.width(), index % plan.width());
        let mut level_words = Vec::new();
        let mut name = match &plan.stated {
            Stated::Columns { scales, inferred } => {
                let (scale, name) = (&scales[part], columns[scales[part].column].name.clone());
                match scale.check(columns, &seen.spreads) {
                    Ok(notice) if one.n > 0 => notices.extend(notice.filter(|_| value == 0)),
                    Err(error) if !inferred => return Err(error),
                    _ => {
                        left_out.push(name);
                        causes.push(std::mem::take(&mut one.skips));
                        continue;
                    }
                }
                if value == 0 {
                    log.scaled(columns, "confidence", scale.column, scale.top);
                }
                name
            }
            Stated::Ranks(ranks) => {
                level_words = ranks[part].1.clone().map_or(Vec::new(), |levels| levels.words);
                columns[ranks[part].0].name.clone()
            }
            Stated::Choices { column, .. } => columns[*column].name.clone(),
            Stated::Harness { .. } => "none".to_owned(),
        };
        if plan.context.series.is_some() {
            let value = seen.context.series.name(value);
            name = if plan.width() == 1 { value } else { format!("{value}: {name}") };
        }
        if one.n == 0 {
            left_out.push(name);
            causes.push(std::mem::take(&mut one.skips));
            continue;
        }
        let rows_skipped = shared_skips + one.skips.count();
        notices.extend(std::mem::take(&mut one.skips).into_notices());
        let table = plan.context.series.is_none().then_some(log.read_as.len());
        let (series, cluster) = finish(std::mem::take(one), &plan, &seen, columns, log.read_as.len() - 1);
        clustered = clustered.or(cluster);
        all.push(Predictions { name, rows_skipped, table, level_words, ..series });
    }
    if let Some(column) = clustered {
        let name = &columns[column].name;
        let message = format!("Rows with the same “{name}” count as one cluster. --cluster \"\" turns that off.");
        notices.push(Notice::new("clusters_inferred", message));
    }
    if all.len() * seen.context.classes.names.len() > 20_000 {
        return Err(Error::input("it is past the limit of 20,000 series × classes"));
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
    log.notice(left_out_notices(&left_out, &all, seen.synthetic).chain(seen.context.notices(
        &plan.context,
        columns,
        options,
    )?));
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

/// The values of a column at `picks`, which rise. A column that the table lacks stays empty.
fn picked<T: Copy>(column: &[T], picks: &[u32]) -> Vec<T> {
    if column.is_empty() || column.len() == picks.len() {
        column.to_vec()
    } else {
        picks.iter().map(|&row| column[row as usize]).collect()
    }
}

/// The series, and the column that was found to mark its clusters.
fn finish(one: Gathered, plan: &Plan, seen: &Seen, columns: &Columns, table: usize) -> (Predictions, Option<usize>) {
    let context::Picked { mut rows, mut possible_cluster } = seen.context.pick(&one.picks, &plan.context, columns);
    if possible_cluster.is_some() && !any_repeats(&rows.clusters) {
        (rows.clusters, possible_cluster) = (Vec::new(), None);
    }
    let whole = one.width > 0 && one.labels.len() == one.picks.len() && one.width <= limits::GROUPS;
    let choices = (0..one.width).map(|choice| choice.to_string()).collect();
    rows.distributions = whole.then_some(Distributions { choices, shares: one.shares, labels: one.labels });
    let origins = vec![Origin { table, rows: one.picks.len() }];
    let name = |column: Option<usize>| column.map(|column| columns[column].name.clone());
    let series = Predictions {
        reading: plan.reading,
        synthetic_excluded: seen.synthetic,
        multiclass_brier: one.squared_error.map(|sum| sum.total() / one.n as f64),
        class_is_outcome: plan.context.class == Some(plan.outcome.columns()[0]) || seen.context.classes.tells_label(),
        class_column: name(plan.context.class),
        time_column: name(plan.context.time),
        rows: Rows { numbers: one.numbers, outcomes: one.outcomes, origins, ..rows },
        ..Predictions::default()
    };
    (series, possible_cluster)
}

impl Plan {
    /// How many series each value of the series column gives.
    fn width(&self) -> usize {
        match &self.stated {
            Stated::Columns { scales, .. } => scales.len(),
            Stated::Ranks(ranks) => ranks.len(),
            _ => 1,
        }
    }
}

fn take(plan: &Plan, seen: &mut Seen, row: &Row<'_>) -> Result<(), Refusal> {
    let count = plan.context.count.map_or(Ok(1), |column| row.count(column))?;
    if count as f64 > limits::COUNTED_ROWS {
        return Err(too_many_counted().into());
    }
    if plan.context.is_synthetic(row)? {
        seen.synthetic = seen.synthetic.saturating_add(count);
        return Ok(());
    }
    let weight = plan.context.weight(row)?;
    let Seen { series, context, spreads, beyond_threshold, .. } = seen;
    let first = match plan.context.series {
        Some(column) => context.series.group(&row.filled(column)?, "series")? * plan.width(),
        None => 0,
    };
    let mut index = None;
    let mut add = |part: usize, found: Result<(f64, bool, Option<f64>), BadRow>| -> Result<(), Refusal> {
        let one = slot(series, first + part);
        match found {
            Ok((p, hit, error)) if count > 0 && weight > 0.0 => {
                let label = || digest(&row.cell(plan.outcome.columns()[0]));
                let at = index.map_or_else(|| context.push(&plan.context, row, (count, weight), label), Ok)?;
                index = Some(at);
                one.add((p, hit), error, at, count)?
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
        (Stated::Ranks(ranks), outcome) => {
            let hit = outcome.read(row, plan.reading)?;
            ranks.iter().enumerate().try_for_each(|(index, (column, levels))| {
                let rank = match levels {
                    Some(levels) => row.get(*column, "is not a level", |cell| levels.position(cell)),
                    None => row.number(*column).map(|number| number.value),
                };
                add(index, rank.map(|rank| (rank, hit, None)))
            })
        }
        (&Stated::Choices { column, logits }, outcome) => {
            let mut shares = (Vec::new(), None);
            add(0, Ok(choices::labelled(row, column, logits, outcome, plan.reading, &mut shares)?))?;
            let one = &mut series[first];
            if let (shares, Some(label)) = shares
                && index.is_some()
                && (one.width == 0 || one.width == shares.len())
            {
                one.width = shares.len();
                one.shares.extend(shares);
                one.labels.push(label as u16);
            }
            Ok(())
        }
        (&Stated::Harness { responses, doubled }, outcome) => add(
            0,
            choices::harness(row, responses, doubled).and_then(|p| Ok((p, outcome.read(row, plan.reading)?, None))),
        ),
    }
}

fn too_many_counted() -> Error {
    Error::input("the counts are past the limit of 10¹⁵ rows")
}

impl Gathered {
    #[inline(always)]
    fn add(&mut self, (p, hit): (f64, bool), squared_error: Option<f64>, index: u32, count: u64) -> Result<()> {
        self.n += count;
        self.numbers.push(p + 0.0);
        self.outcomes.push(hit);
        self.picks.push(index);
        if let Some(error) = squared_error {
            self.squared_error.get_or_insert_default().add(error, count);
        }
        if self.n as f64 > limits::COUNTED_ROWS { Err(too_many_counted()) } else { Ok(()) }
    }
}

impl Outcome {
    /// The true label's column, then the predicted one's.
    fn columns(&self) -> [usize; 2] {
        match *self {
            Self::Binary(column) | Self::Index(column) => [column; 2],
            Self::Labels { truth, predicted } => [truth, predicted],
        }
    }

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
