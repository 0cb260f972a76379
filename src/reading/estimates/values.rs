//! Reads the numbers of one row into a series' error bars.

use super::layout::{Form, Stated};
use super::numbers::Notation;
use crate::frame::Row;
use crate::model::estimates::{Bars, Deviations, Quantiles, States};
use crate::notice::BadRow;
use crate::stats::errors::normal::whiten;

const MOST_DIMENSIONS: usize = 100;
/// An error of more deviations than this is an overflow.
const FURTHEST: f64 = 1e30;

/// Room for one row's lists.
#[derive(Default)]
pub struct Scratch {
    errors: Vec<f64>,
    whitened: Vec<f64>,
    list: Vec<f64>,
    matrix: Vec<f64>,
    deviations: Vec<f64>,
}

pub fn empty_bars(form: &Form) -> Bars {
    match form {
        Form::Deviation { .. } => Bars::Deviations(Deviations::default()),
        Form::State { .. } => Bars::States(States::default()),
        Form::Wide { levels, are_bounds, .. } => {
            Bars::Quantiles(Quantiles { levels: levels.clone(), are_bounds: *are_bounds, gaps: Vec::new() })
        }
        Form::Long(_) => Bars::Quantiles(Quantiles::default()),
    }
}

/// A digest of a true value, which is never 0. Files that round it differently in the last digits still agree.
#[inline]
pub fn truth_digest(truth: f64) -> u64 {
    u64::from((truth as f32 + 0.0).to_bits() >> 10) + 1
}

/// Adds a row to `bars`, and gives a digest of its truth, or 0 if it has only an error.
#[inline]
pub fn push(
    stated: &Stated,
    row: &Row<'_>,
    notation: Notation,
    scratch: &mut Scratch,
    bars: &mut Bars,
) -> Result<u64, BadRow> {
    let truth = || stated.truth.first().map(|&column| notation.number(row, column)).transpose();
    match (&stated.form, bars) {
        (&Form::Deviation { centre, spread, is_variance }, Bars::Deviations(bars)) => {
            let (truth, centre, size) = (truth()?, notation.number(row, centre)?, notation.number(row, spread)?);
            let error = truth.map_or(centre, |truth| truth - centre);
            let deviation = if is_variance { size.sqrt() } else { size };
            if size <= 0.0 || error.abs() > deviation * FURTHEST {
                return Err(row.flawed(spread, "is not above 0"));
            }
            bars.errors.push(error);
            bars.deviations.push(deviation);
            Ok(truth.map_or(0, truth_digest))
        }
        (Form::Wide { columns, are_bounds, .. }, Bars::Quantiles(bars)) => {
            let truth = truth()?.unwrap_or_default();
            notation.list(row, columns, &mut scratch.list)?;
            if !scratch.list.is_sorted() {
                return Err(BadRow::whole(if *are_bounds { "has crossed bounds" } else { CROSSED }));
            }
            bars.gaps.extend(scratch.list.iter().map(|quantile| quantile - truth));
            Ok(truth_digest(truth))
        }
        (Form::State { centre, covariance }, Bars::States(states)) => {
            let truth = state_errors(centre, &stated.truth, row, notation, scratch)?;
            if !states.axes.is_empty() && scratch.errors.len() != states.axes.len() {
                return Err(row.flawed(centre[0], "has another length than in the first row"));
            }
            notation.list(row, covariance, &mut scratch.list)?;
            push_state(scratch, states).map_err(|cause| match covariance[..] {
                [column] => BadRow::field(&row.frame.columns[column].name, cause),
                _ => BadRow::whole("has a covariance that is not positive definite"),
            })?;
            Ok(truth)
        }
        _ => Err(BadRow::whole("does not fit the table's form")),
    }
}

pub const CROSSED: &str = "has crossed quantiles";

fn state_errors(
    centre: &[usize],
    truth: &[usize],
    row: &Row<'_>,
    notation: Notation,
    Scratch { errors, list, .. }: &mut Scratch,
) -> Result<u64, BadRow> {
    notation.list(row, centre, errors)?;
    if errors.len() > MOST_DIMENSIONS {
        return Err(BadRow::whole("has more than 100 dimensions"));
    }
    let Some(&first) = truth.first() else { return Ok(0) };
    notation.list(row, truth, list)?;
    if list.len() != errors.len() {
        return Err(row.flawed(first, "has another length than the estimate"));
    }
    errors.iter_mut().zip(&*list).for_each(|(error, truth)| *error = truth - *error);
    Ok(truth_digest(list[0]))
}

/// Takes the errors, and in `list` the whole covariance or its upper triangle.
fn push_state(scratch: &mut Scratch, states: &mut States) -> Result<(), &'static str> {
    let Scratch { errors, whitened, list, matrix, deviations } = scratch;
    let size = errors.len();
    let is_whole = list.len() == size * size;
    if !is_whole && list.len() != size * (size + 1) / 2 {
        return Err("has a size that does not fit the estimate");
    }
    let entry = |row: usize, column: usize| {
        let (top, side) = (row.min(column), row.max(column));
        if is_whole { list[row * size + column] } else { list[top * (2 * size - top - 1) / 2 + side] }
    };
    deviations.clear();
    deviations.extend((0..size).map(|axis| entry(axis, axis).sqrt()));
    matrix.resize(size * size, 0.0);
    for (row, column) in (0..size).flat_map(|row| (0..=row).map(move |column| (row, column))) {
        let (below, above) = (entry(row, column), entry(column, row));
        if (below - above).abs() > 0.01 * deviations[row] * deviations[column] {
            return Err("is not symmetric");
        }
        matrix[row * size + column] = (below + above) / 2.0;
    }
    whitened.clone_from(errors);
    let logarithm = whiten(matrix, whitened).filter(|logarithm| logarithm.is_finite());
    let logarithm =
        logarithm.filter(|_| whitened.iter().all(|z| z.abs() < FURTHEST)).ok_or("is not positive definite")?;
    states.axes.resize_with(size, Deviations::default);
    states.whitened.resize_with(size, Vec::new);
    for axis in 0..size {
        states.axes[axis].errors.push(errors[axis]);
        states.axes[axis].deviations.push(deviations[axis]);
        states.whitened[axis].push(whitened[axis]);
    }
    states.log_determinants.push(logarithm);
    Ok(())
}
