//! Asks when the rows show that the labels were not read as they were meant.

use super::choose::likeliest_event;
use super::distribution::LabelForm;
use super::gather::OutcomeCounts;
use super::layout::{Outcome, PredictionColumns, Stated};
use crate::error::{Error, Result};
use crate::frame::{Cell, Columns};
use crate::notice::quoted;
use crate::options::Options;
use crate::options::catalogue::FIRST_LABEL;
use crate::question::Question;

/// Asks if the reading would lose every row of one label.
pub fn check_labels(chosen: &PredictionColumns, all: &OutcomeCounts, columns: &Columns) -> Result<()> {
    let column = chosen.outcome.column();
    // Labels that the model lacks are misses. They may rather be spelled unlike the choices if they are the most, or if
    // some choice is never right.
    if all.without_choice > 0 && all.without_choice < all.judged && all.was_right.iter().all(|&was| was) {
        return Ok(());
    }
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
pub fn check_first_label(
    chosen: &PredictionColumns,
    all: &OutcomeCounts,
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
