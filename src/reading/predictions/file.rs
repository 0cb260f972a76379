//! Reads one confidence table into series.

use super::choose::{Setting, choose, likeliest_event};
use super::context::Picked;
use super::describe::Description;
use super::distribution::LabelForm;
use super::gather::{GatheredSeries, GatheredTable, take};
use super::layout::{Outcome, PredictionColumns, Stated};
use super::number::{NumberColumn, NumberForm};
use crate::error::{Error, Result};
use crate::import::table::{Cell, Columns, Meaning};
use crate::model::context::{Context as Rows, Origin};
use crate::model::predictions::{Distributions, Predictions, Probabilities};
use crate::notice::{Notice, Skips, listed, quoted};
use crate::options::Options;
use crate::options::catalogue::{FIRST_LABEL, INCLUDE_SYNTHETIC};
use crate::question::Question;
use crate::reading::File;
use crate::reading::log::Log;
use crate::stats::sum::OrderFreeSum;

/// The series of one file, with what is needed to set them beside those of other files.
pub struct FileSeries {
    pub source: String,
    pub meaning: Meaning,
    pub series: Vec<TableSeries>,
}

pub struct TableSeries {
    pub predictions: Predictions,
    /// Which value of the series column it belongs to.
    pub value: usize,
    /// The column behind its clusters, if that was found by its name. It only counts if its values repeat.
    pub possible_cluster: Option<String>,
    pub contents: super::context::Contents,
}

pub fn read(
    file: &mut File<'_>,
    key_columns: usize,
    several_files: bool,
    options: &Options,
    log: &mut Log,
) -> Result<FileSeries> {
    let meaning = file.table.meaning.clone();
    let setting = Setting { options, meaning: &meaning, nests: file.table.may_gain_columns(), key_columns };
    let plan = |columns: &Columns, all: Option<&GatheredTable>| {
        let mut chosen = choose(columns, all.map(|all| &all.spreads), setting)?;
        if several_files {
            chosen.context.find_contents(columns, &meaning);
        }
        Ok(chosen)
    };
    let (chosen, mut all, mut pass) = file.table.read(options, plan, take)?;
    let columns = &file.table.columns;
    log.current_preview().into_iter().for_each(|preview| preview.extractions = std::mem::take(&mut all.extractions));
    check_labels(&chosen, &all, columns)?;
    check_first_label(&chosen, &all, columns, options)?;
    let Kept { numbers, left_out, mut notices } = keep_numbers(&chosen, &mut all, columns)?;
    let (width, table) = (chosen.stated.width(), log.read_as.len() - 1);
    let shared_skips = pass.skips.count() - all.skipped.iter().sum::<u64>();
    let (mut series, mut left_out, mut causes) = (Vec::new(), left_out, Vec::new());
    for (index, mut one) in std::mem::take(&mut all.series).into_iter().enumerate() {
        let (value, number) = (index / width, numbers.get(index % width).copied());
        let own_name = match (&chosen.stated, number) {
            (Stated::Distribution { distribution, positive: Some(choice) }, _) if !distribution.is_one_field => {
                &columns[distribution.columns[*choice]].name
            }
            (Stated::Distribution { distribution, .. }, _) => &distribution.name,
            (_, Some(Some(number))) => number.name(columns),
            _ => {
                causes.push(one.skips);
                continue;
            }
        };
        let value_name = chosen.context.series.map(|_| all.context.series.name(value)).filter(|name| !name.is_empty());
        let name = match value_name {
            Some(value) if numbers.iter().flatten().count() > 1 => format!("{value}: {own_name}"),
            Some(value) => value,
            None if meaning.confidence_origin.is_some() => "none".to_owned(),
            None => own_name.to_owned(),
        };
        if one.n == 0 {
            left_out.push(name);
            causes.push(one.skips);
            continue;
        }
        let rows_skipped = shared_skips + all.skipped.get(value).unwrap_or(&0) + one.skips.count();
        notices.extend(std::mem::take(&mut one.skips).into_notices());
        let level_words = match number.flatten().map(|number| &number.form) {
            Some(NumberForm::Words(levels)) => levels.words.clone(),
            _ => Vec::new(),
        };
        let mut done = finish(one, &chosen, &all, columns, table);
        done.predictions.values.level_words = level_words;
        (done.value, done.predictions) =
            (value, Predictions { name, source: file.name.to_string(), rows_skipped, ..done.predictions });
        series.push(done);
    }
    if series.is_empty() {
        pass.skips = causes.into_iter().chain([pass.skips]).max_by_key(Skips::count).unwrap_or_default();
        return Err(if all.synthetic > 0 && pass.skips.count() == 0 {
            let error = Error::unclear("every row is synthetic").remedy("Keep them with --include-synthetic.");
            error.asking(Question::among(INCLUDE_SYNTHETIC.key, ["true"]))
        } else {
            pass.nothing_usable(columns)
        });
    }
    let description =
        Description { chosen: &chosen, numbers: numbers.into_iter().flatten().collect(), columns, meaning: &meaning };
    description.log_roles(several_files, log);
    log.sentence(&description.sentence(), &pass.share_used(all.context.len() as u64));
    log.notice(pass.into_notices().chain(description.inferred_outcome()).chain(notices));
    log.notice(left_out_notices(&left_out, &series, &all));
    log.notice(all.context.notices(&chosen.context, columns, options)?);
    Ok(FileSeries { source: file.name.to_string(), meaning: meaning.clone(), series })
}

/// Asks if the reading would lose every row of one label.
fn check_labels(chosen: &PredictionColumns, all: &GatheredTable, columns: &Columns) -> Result<()> {
    let column = chosen.outcome.column();
    let numbers = match (&chosen.stated, &chosen.outcome) {
        (Stated::Numbers { columns: numbers, .. }, Outcome::YesNo(_)) => Some(numbers[0].sampled(columns)),
        (Stated::Distribution { distribution, .. }, Outcome::Choice(label)) => match label.form {
            LabelForm::YesNo(_, yes) => {
                Some(columns[distribution.columns[yes.min(distribution.columns.len() - 1)]].profile.sampled_numbers())
            }
            LabelForm::OneHot(_) => return Ok(()),
            _ => None,
        },
        _ => return Ok(()),
    };
    let likeliest =
        |labels: &[Cell<'_>]| likeliest_event(numbers.as_deref().unwrap_or_default(), &columns[column].profile, labels);
    all.unread.check(all.judged, columns, column, numbers.is_some().then_some(likeliest))
}

/// Labels that use neither 0 nor the number of choices could count from 0 or from 1. They are read from 0,
/// unless the likeliest choice then tends to stand just before the label.
fn check_first_label(
    chosen: &PredictionColumns,
    all: &GatheredTable,
    columns: &Columns,
    options: &Options,
) -> Result<()> {
    let Outcome::Choice(label) = &chosen.outcome else { return Ok(()) };
    let column = &columns[label.column];
    let in_doubt = label.form == LabelForm::Position { first: 0 }
        && column.profile.lowest >= Some(1.0)
        && !options.is_set(&FIRST_LABEL);
    if in_doubt && all.label_past_top > all.label_at_top.max(2) {
        return Err(Error::unclear(format!("{} could count the choices from 0 or from 1", quoted(&column.name)))
            .remedy("From 1 is likelier, as it then agrees more often with the likeliest choice. Give --first-label 1, or 0.")
            .asking(Question::among(FIRST_LABEL.key, ["1", "0"])));
    }
    Ok(())
}

/// The columns of numbers that give a series, each in its place, and what is to be said of the others.
#[derive(Default)]
struct Kept<'a> {
    numbers: Vec<Option<&'a NumberColumn>>,
    left_out: Vec<String>,
    notices: Vec<Notice>,
}

fn keep_numbers<'a>(chosen: &'a PredictionColumns, all: &mut GatheredTable, columns: &Columns) -> Result<Kept<'a>> {
    let mut kept = Kept::default();
    let Stated::Numbers { columns: numbers, inferred } = &chosen.stated else { return Ok(kept) };
    let series = |index: usize| all.series.iter().skip(index).step_by(numbers.len());
    let mut firsts = std::collections::BTreeMap::<u64, usize>::new();
    for (index, number) in numbers.iter().enumerate() {
        let notice = number.scale().map(|scale| scale.check_offering(columns, &all.spreads, true)).transpose()?;
        let first = *firsts.entry(columns[number.column].profile.digest).or_insert(index);
        let same = |(a, b): (&GatheredSeries, &GatheredSeries)| a.numbers == b.numbers && a.picks == b.picks;
        let (name, empty) = (number.name(columns), series(index).all(|one| one.n == 0));
        let is_copy = *inferred && !empty && first != index && series(first).zip(series(index)).all(same);
        if empty {
            kept.left_out.push(name.to_owned());
        } else if is_copy {
            let message = format!(
                "{} is the same as {}, so they count as one.",
                quoted(name),
                quoted(numbers[first].name(columns))
            );
            kept.notices.push(Notice::new("identical_columns", message));
        } else {
            kept.notices.extend(notice.flatten());
        }
        kept.numbers.push((!empty && !is_copy).then_some(number));
    }
    Ok(kept)
}

fn left_out_notices(empty: &[String], series: &[TableSeries], all: &GatheredTable) -> impl Iterator<Item = Notice> {
    let classless = |rows: &Rows| {
        let classes = rows
            .classes
            .as_ref()
            .filter(|classes| classes.names.codes.contains(&0) && classes.names.codes.iter().any(|&code| code > 0))?;
        Some(rows.all().filter(|&row| classes.names.codes[row as usize] == 0).map(|row| rows.count(row)).sum())
    };
    let classless = series.iter().filter_map(|one| classless(&one.predictions.context)).max().unwrap_or(0);
    let (synthetic, weightless) = (all.synthetic, all.weightless);
    let notice = |code, count, message| (count > 0).then(|| Notice::new(code, message).times(count));
    [
        notice(
            "series_left_out",
            empty.len() as u64,
            format!("No usable probabilities, so no series: {}.", listed(empty)),
        ),
        notice(
            "synthetic_excluded",
            synthetic,
            format!("Synthetic rows left out: {synthetic}. --include-synthetic keeps them."),
        ),
        notice("no_class", classless, format!("Rows without a class, which count only overall: {classless}.")),
        notice("no_weight", weightless, format!("Rows of weight 0, which were left out: {weightless}.")),
    ]
    .into_iter()
    .flatten()
}

/// The weighted mean of the rows' squared errors, whatever their order.
fn multiclass_brier(errors: &[f64], rows: &Rows) -> Option<f64> {
    let heaviest = rows.weights.iter().copied().reduce(f64::max).unwrap_or(1.0);
    let (mut sum, mut total) = (OrderFreeSum::default(), OrderFreeSum::default());
    for (row, error) in errors.iter().enumerate() {
        let weight = rows.weights.get(row).map_or(1.0, |weight| weight / heaviest);
        sum.add(error * weight, rows.count(row as u32));
        total.add(weight, rows.count(row as u32));
    }
    (!errors.is_empty()).then(|| sum.total() / total.total())
}

fn finish(
    one: GatheredSeries,
    chosen: &PredictionColumns,
    all: &GatheredTable,
    columns: &Columns,
    table: usize,
) -> TableSeries {
    let Picked { mut rows, possible_cluster, contents } = all.context.pick(&one.picks, &chosen.context, columns);
    let mut distributions = None;
    if let (Stated::Distribution { distribution, .. }, Outcome::Choice(label), false) =
        (&chosen.stated, &chosen.outcome, one.labels.is_empty())
    {
        let position = |choice: usize| match label.form {
            LabelForm::Position { first } => (choice as u64 + first).to_string(),
            LabelForm::Letter if choice < 26 => char::from(b'A' + choice as u8).to_string(),
            _ => choice.to_string(),
        };
        let numbered = || (0..one.shares.len() / one.labels.len()).map(position).collect();
        let choices = if distribution.choices.is_empty() { numbered() } else { distribution.choices.clone() };
        // Each row of a list with its own names has other choices.
        let same_choices = !matches!(label.form, LabelForm::Listed(_));
        distributions = same_choices.then_some(Distributions { choices, shares: one.shares, labels: one.labels });
    }
    rows.origins = vec![Origin { table, rows: one.picks.len() }];
    let name = |column: Option<usize>| column.map(|column| columns[column].name.clone());
    if let Some(classes) = &mut rows.classes {
        classes.is_outcome =
            chosen.context.class == Some(chosen.outcome.column()) || all.context.classes.mirrors_label();
    }
    let values = Probabilities {
        reading: chosen.reading,
        synthetic_excluded: all.synthetic,
        multiclass_brier: multiclass_brier(&one.squared_errors, &rows),
        numbers: one.numbers,
        outcomes: one.outcomes,
        distributions,
        ..Probabilities::default()
    };
    let predictions = Predictions { context: rows, values, ..Predictions::default() };
    TableSeries { predictions, value: 0, possible_cluster: name(possible_cluster), contents }
}
