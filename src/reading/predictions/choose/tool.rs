//! Chooses the columns of a tool's log, whose format says what they mean.

use super::outcome::Judged;
use super::{Chooser, Core};
use crate::error::{Error, Result};
use crate::model::predictions::Reading;
use crate::options::catalogue::{CONFIDENCE, OUTCOME, POSITIVE};
use crate::question::Question;
use crate::reading::predictions::layout::{Outcome, Stated};
use crate::reading::predictions::number::NumberColumn;
use crate::reading::predictions::yes_no::{YesNo, holds_yes_or_no};
use crate::vocabulary::{self, STATED_CONFIDENCE};

impl Chooser<'_> {
    pub(super) fn tool_log(&self) -> Result<Core> {
        let column = |name: &String| self.columns.0.iter().position(|column| column.name == *name);
        let filled = |name: &String| match name.as_str() {
            STATED_CONFIDENCE => self.responses(),
            _ => column(name).filter(|&column| self.columns[column].profile.numbers > 0),
        };
        let mut stated = self.named_numbers()?;
        if stated.is_empty() {
            let default = self.meaning.confidence.iter().find_map(filled);
            stated.extend(match (default, &self.meaning.without_confidence) {
                (None, Some(advice)) => {
                    let error = Error::unclear("no row has a confidence").remedy(advice);
                    return Err(error.asking(Question::open(CONFIDENCE.key)));
                }
                _ => default.or(self.meaning.confidence.iter().find_map(column)),
            });
        }
        let numbers: Vec<NumberColumn> = stated.into_iter().map(|column| self.number(column)).collect();
        let scorers: Vec<usize> = self.meaning.outcome.iter().filter_map(column).collect();
        let said = self.named_predicted.or(self.meaning.predicted.as_ref().and_then(column));
        let yes_no = |column| YesNo::of(self.columns, column, self.options.text(&POSITIVE)).map(Outcome::YesNo);
        let own = |field| {
            self.columns
                .matches_among(field, |column| {
                    self.may_be_truth(column)
                        && (column < self.key_columns || !self.columns[column].name.starts_with("response."))
                })
                .first()
                .copied()
        };
        let truth =
            [vocabulary::TOP_LABEL, vocabulary::TRUE_LABEL, vocabulary::TRUTH, vocabulary::ANSWER, vocabulary::CORRECT]
                .into_iter()
                .find_map(own);
        let only_key = (self.key_columns == 1).then_some(0);
        let outcome =
            match (self.named_outcome.or(truth.or(only_key).filter(|_| scorers.is_empty())), &scorers[..], said) {
                (Some(truth), _, Some(predicted)) if !self.is_verdict(truth, predicted) => {
                    Outcome::Agreement { truth, predicted }
                }
                (Some(column), ..) | (None, &[column], _) => yes_no(column)?,
                (None, [], _) => {
                    let error = self.columns.lacks("the right answer", &OUTCOME);
                    let remedy =
                        "Add an answer key as a second file, with the same ids, or name a column with --outcome.";
                    return Err(if self.key_columns == 0 { error.remedy(remedy) } else { error });
                }
                (None, ..) => return Err(self.columns.ambiguous(&scorers, &OUTCOME)),
            };
        let judged = Judged { outcome, reading: Reading::TopLabel, inferred: false };
        Ok(Core { stated: Stated::Numbers { columns: numbers, inferred: false }, judged })
    }

    /// Whether a column says if the answer was right, and not what the right answer is.
    fn is_verdict(&self, column: usize, predicted: usize) -> bool {
        let yes_or_no = holds_yes_or_no(&self.columns[column].profile);
        self.named_predicted.is_none()
            && yes_or_no
            && (self.is_called(column, vocabulary::TOP_LABEL) || !self.share_labels(column, predicted))
    }
}
