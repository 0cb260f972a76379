//! Which columns of a confidence table play which role.

use super::distribution::{ChoiceLabel, Distribution};
use super::number::NumberColumn;
use super::yes_no::{YesNo, is_same_label};
use crate::frame::{Event, Row};
use crate::model::predictions::Reading;
use crate::notice::BadRow;

pub struct PredictionColumns {
    pub stated: Stated,
    pub outcome: Outcome,
    /// If each column of numbers has an outcome of its own, those of the second and later ones.
    pub further_outcomes: Vec<Outcome>,
    pub reading: Reading,

    /// Whether the outcome's column was picked by its values, and not by its name.
    pub outcome_inferred: bool,
}

pub enum Stated {
    /// A series for each column. `inferred` ones were not picked by an option or by a known name.
    Numbers { columns: Vec<NumberColumn>, inferred: bool },
    /// One series. The event reading follows the choice at `positive`.
    Distribution { distribution: Distribution, positive: Option<usize> },
}

pub enum Outcome {
    YesNo(YesNo),
    /// Yes where the two labels agree.
    Agreement {
        truth: usize,
        predicted: usize,
    },
    /// The event happened if yes was predicted rightly, or no wrongly.
    Implied {
        correct: YesNo,
        predicted: YesNo,
    },
    /// Which of a distribution's choices was right.
    Choice(ChoiceLabel),
    /// Yes where some conditions hold.
    Condition(Event),
}

impl PredictionColumns {
    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        [&self.outcome].into_iter().chain(&self.further_outcomes)
    }
}

impl Stated {
    pub fn columns(&self) -> Vec<usize> {
        match self {
            Self::Numbers { columns, .. } => columns.iter().map(|number| number.column).collect(),
            Self::Distribution { distribution, .. } => distribution.columns.clone(),
        }
    }

    /// Its columns of numbers. A distribution has none.
    pub fn numbers(&self) -> &[NumberColumn] {
        if let Self::Numbers { columns, .. } = self { columns } else { &[] }
    }

    /// How many series it gives.
    pub fn width(&self) -> usize {
        self.numbers().len().max(1)
    }
}

impl Outcome {
    /// The column of the true label, or else of the outcome itself.
    pub fn column(&self) -> usize {
        match self {
            Self::YesNo(own) | Self::Implied { correct: own, .. } => own.column,
            Self::Agreement { truth, .. } => *truth,
            Self::Choice(label) => label.column,
            Self::Condition(event) => event.columns()[0],
        }
    }

    pub fn columns(&self) -> Vec<usize> {
        match self {
            Self::YesNo(own) => vec![own.column],
            Self::Agreement { truth, predicted } => vec![*truth, *predicted],
            Self::Implied { correct, predicted } => vec![correct.column, predicted.column],
            Self::Choice(label) => label.columns(),
            Self::Condition(event) => event.columns(),
        }
    }

    /// The outcome of a row, in which a distribution has `chosen` one of `width` choices.
    #[inline(always)]
    pub fn read(&self, row: &Row<'_>, chosen: usize, width: usize) -> Result<bool, BadRow> {
        match self {
            Self::YesNo(own) => own.read(row),
            Self::Agreement { truth, predicted } => Ok(is_same_label(&row.filled(*truth)?, &row.filled(*predicted)?)),
            Self::Implied { correct, predicted } => Ok(correct.read(row)? == predicted.read(row)?),
            Self::Condition(event) => event.read(row),
            Self::Choice(label) => Ok(label.read(row, width)? == chosen),
        }
    }
}
