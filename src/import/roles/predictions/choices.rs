//! Rows that give a number for every choice: probabilities, logits or log-likelihoods.

use super::Reading;
use super::plan::Outcome;
use crate::import::notice::BadRow;
use crate::import::roles::vectors::{check_distribution, from_logits};
use crate::import::table::{Cell, Row, list_number};

/// The first of the largest values, and where it is.
fn top(values: &[f64]) -> (usize, f64) {
    values.iter().copied().enumerate().fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best })
}

/// The confidence, the outcome, and the squared error summed over the choices.
pub fn labelled(
    row: &Row<'_>,
    column: usize,
    logits: bool,
    outcome: &Outcome,
    reading: Reading,
    shares: &mut (Vec<f64>, Option<usize>),
) -> Result<(f64, bool, Option<f64>), BadRow> {
    let mut values = row.get(column, "is not a list of numbers", Cell::numbers)?;
    let checked = if logits { from_logits(&mut values) } else { check_distribution(&values).map(drop) };
    checked.map_err(|cause| BadRow::field(if logits { "logits" } else { "probabilities" }, cause))?;
    let (chosen, confidence) = top(&values);
    let &Outcome::Index(label) = outcome else { return Ok((confidence.min(1.0), outcome.read(row, reading)?, None)) };
    let position = |cell: &Cell<'_>| {
        cell.count(false).or(cell.boolean().map(u64::from)).filter(|&index| index < values.len() as u64)
    };
    let right = row.get(label, "is not the position of a choice, counting from 0", position)? as usize;
    let miss = |(index, p): (usize, &f64)| (p - f64::from(index == right)) * (p - f64::from(index == right));
    let squared_error = Some(values.iter().enumerate().map(miss).sum());
    *shares = (values.clone(), Some(right));
    match (reading, &values[..]) {
        (Reading::TopLabel | Reading::Rank, _) => Ok((confidence.min(1.0), chosen == right, squared_error)),
        (Reading::Event, [_, yes]) => Ok((yes.min(1.0), right == 1, squared_error)),
        (Reading::Event, _) => Err(BadRow::whole("has more than two choices, which the event reading cannot take")),
    }
}

/// The largest softmax share of an lm-evaluation-harness row's log-likelihoods.
pub fn harness(row: &Row<'_>, responses: usize, doubled: bool) -> Result<f64, BadRow> {
    let bad = |cause| BadRow::field("filtered_resps", cause);
    let values: Option<Vec<f64>> = match row.cell(responses) {
        Cell::List(list) => list.items().map(|choice| list_number(choice.items().next()?)).collect(),
        _ => None,
    };
    let mut values = values.ok_or(bad("has no log-likelihoods, as in a task that generates text"))?;
    if doubled {
        values.truncate(values.len() / 2);
    }
    from_logits(&mut values).map_err(bad)?;
    Ok(top(&values).1)
}
