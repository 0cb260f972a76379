//! Chooses all of a table's columns, and takes its rows.

use super::choose::choose;
use super::labels::LabelColumns;
use super::labels::RowLabels;
use super::layout::{Finder, Form, Stated};
use super::long::{Forecasts, Reader};
use super::numbers::Notation;
use super::values::{self, Scratch};
use crate::error::Result;
use crate::import::table::Row;
use crate::limits;
use crate::model::estimates::Bars;
use crate::reading::labels::Labels;
use crate::reading::pass::Refusal;
use crate::vocabulary;

#[derive(PartialEq)]
pub struct EstimateColumns {
    pub stated: Vec<Stated>,
    pub labels: LabelColumns,
    notation: Notation,
    /// With a row for each quantile, the columns that tell forecasts apart.
    key: Vec<usize>,
}

impl EstimateColumns {
    pub fn choose(finder: Finder<'_>, several_files: bool) -> Result<Self> {
        let stated = choose(finder)?;
        let of_one = |one: &Stated| one.roles().into_iter().map(|role| role.1).chain(one.truth.clone());
        let used: Vec<usize> = stated.iter().flat_map(of_one).collect();
        let labels = LabelColumns::choose(finder, &used, several_files || stated.len() > 1)?;
        // Other fractions, such as each quantile's own loss, may differ between the rows of one forecast.
        let describes = |&column: &usize| {
            let profile = &finder.columns[column].profile;
            let is_plain = profile.numbers == profile.wholes && !vocabulary::is_index(finder.name(column));
            !used.contains(&column) && !finder.is_ignored(column) && (is_plain || labels.time == Some(column))
        };
        let is_long = matches!(stated[0].form, Form::Long(_));
        let key = if is_long { finder.own().filter(describes).collect() } else { Vec::new() };
        Ok(Self { notation: Notation::of(finder.columns, &used), stated, labels, key })
    }
}

/// One series while its rows come in.
pub struct Growing {
    pub bars: Bars,
    pub labels: RowLabels,
    pub forecasts: Forecasts,
    /// The rows that were offered to it.
    pub offered: u64,
}

#[derive(Default)]
pub struct Gathered {
    /// For each value of the series column, one for each of the stated series.
    pub series: Vec<Growing>,
    pub series_names: Labels,
    pub classes: Labels,
    pub attributes: crate::reading::predictions::attributes::Attributes,
    /// A hub file's other output types, and the number of their rows.
    pub other_types: Labels,
    pub left_out: u64,
    /// The rows that some series could not use, of those that reached one.
    pub refused: u64,
    scratch: Scratch,
}

#[inline]
pub fn take(chosen: &EstimateColumns, all: &mut Gathered, row: &Row<'_>) -> Result<(), Refusal> {
    if let Form::Long(long) = &chosen.stated[0].form
        && let Some(column) = long.output_type
        && !row.filled(column)?.bytes().eq_ignore_ascii_case(b"quantile")
    {
        all.other_types.group(&row.cell(column), "output types")?;
        all.left_out += 1;
        return Ok(());
    }
    let width = chosen.stated.len();
    let first = match chosen.labels.series {
        Some(column) => width * all.series_names.group(&row.filled(column)?, "series")?,
        None => 0,
    };
    if first == all.series.len() {
        if first + width > limits::GROUPS {
            return Err(limits::too_many_groups("series").into());
        }
        let empty = |stated: &Stated| Growing {
            bars: values::empty_bars(&stated.form),
            labels: RowLabels::default(),
            forecasts: Forecasts::default(),
            offered: 0,
        };
        all.series.extend(chosen.stated.iter().map(empty));
    }
    let (series, classes) = (&mut all.series[first..first + width], (&mut all.classes, &mut all.attributes));
    series.iter_mut().for_each(|one| one.offered += 1);
    let mut taken = Ok(());
    if let Form::Long(long) = chosen.stated[0].form {
        let reader = Reader { long, truth: chosen.stated[0].truth[0], key: &chosen.key, notation: chosen.notation };
        taken = series[0].forecasts.push(reader, row, |number| chosen.labels.read(row, classes, number));
    } else {
        let label = chosen.labels.read(row, classes, series[0].offered)?;
        for (stated, one) in chosen.stated.iter().zip(series) {
            match values::push(stated, row, chosen.notation, &mut all.scratch, &mut one.bars) {
                Ok(truth) => chosen.labels.push(label, truth, &mut one.labels),
                Err(bad) => taken = taken.and(Err(bad.into())),
            }
        }
    }
    all.refused += u64::from(taken.is_err());
    taken
}
