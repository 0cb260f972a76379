//! Decides whether a column of probabilities is on the scale of 1, of 100, or of something else.
//!
//! The first rows give a guess. The whole column has the last word, and a wrong guess means that the
//! rows are read again, so their order cannot change the scale.

use crate::error::{Error, Result};
use crate::import::table::spread::Spread;
use crate::import::table::{Columns, Number, Row};
use crate::notice::{BadRow, Notice, quoted};
use crate::options::Options;
use crate::options::catalogue::{READING, SCALE};
use crate::question::{Answer, Question};

/// The spread of each column over a whole pass.
#[derive(Default)]
pub struct Spreads(Vec<Spread>);

#[derive(Clone, Copy, PartialEq)]
pub struct Scale {
    pub column: usize,
    /// The value that stands for 1.
    pub top: f64,
    given: bool,
}

impl Scale {
    pub fn of(columns: &Columns, column: usize, seen: Option<&Spreads>, options: &Options) -> Self {
        let spread = seen.and_then(|seen| seen.0.get(column)).unwrap_or(&columns[column].profile.spread);
        let given = options.optional(&SCALE);
        Self { column, top: given.or(spread.top(columns[column].percent)).unwrap_or(1.0), given: given.is_some() }
    }

    /// Like [`Self::of`], for a second column that `--scale` is not meant for while its own scale is plain.
    pub fn own(columns: &Columns, column: usize, seen: Option<&Spreads>, options: &Options) -> Self {
        let own = Self::of(columns, column, seen, &Options::default());
        if seen.is_some_and(|seen| own.check(columns, seen).is_err()) {
            Self::of(columns, column, seen, options)
        } else {
            own
        }
    }

    /// The row's value as a share from 0 to 1. It counts `weight` times towards the scale.
    #[inline(always)]
    pub fn read(&self, row: &Row<'_>, seen: &mut Spreads, weight: u64) -> Result<f64, BadRow> {
        self.share(row.number(self.column)?, row, seen, weight)
    }

    /// Like [`Self::read`], for a number that has been taken from the row's cell.
    #[inline(always)]
    pub fn share(&self, number: Number, row: &Row<'_>, seen: &mut Spreads, weight: u64) -> Result<f64, BadRow> {
        if seen.0.len() <= self.column {
            seen.0.resize(self.column + 1, Spread::default());
        }
        seen.0[self.column].add(number, weight as f64);
        let share = if number.percent { number.value } else { number.value / self.top };
        if (0.0..=Spread::ROUNDED_ONE).contains(&share) {
            Ok(share.min(1.0))
        } else {
            let example = format!("{}, on 0 to {}", quoted(&row.cell(self.column).text()), self.top);
            Err(BadRow::field(&row.columns[self.column].name, "is outside its scale").like(example))
        }
    }

    /// Refuses a scale that cannot be told, and gives a notice of one that was inferred.
    pub fn check(&self, columns: &Columns, seen: &Spreads) -> Result<Option<Notice>> {
        self.check_offering(columns, seen, false)
    }

    /// Like [`Self::check`]. The question offers the rank reading if the audit `has_ranks`.
    pub fn check_offering(&self, columns: &Columns, seen: &Spreads, has_ranks: bool) -> Result<Option<Notice>> {
        let (name, percent) = (quoted(&columns[self.column].name), columns[self.column].percent);
        let Some(spread) = seen.0.get(self.column).filter(|spread| !self.given && spread.all > 0.0) else {
            return Ok(None);
        };
        if spread.top(percent).is_none() {
            let usual = [5.0, 7.0, 10.0, 100.0, 1000.0].into_iter().find(|&top| spread.largest <= top);
            let top = usual.unwrap_or(spread.largest).to_string();
            let mut answers = vec![Answer::new(format!("On a scale on which {top} is certain"), [(SCALE.key, &top)])];
            let mut remedy = format!("Give the value that stands for certainty with --scale, such as --scale {top}.");
            if has_ranks {
                answers.push(Answer::new("As ranks, which promise only an order", [(READING.key, "rank")]));
                remedy += " If they only rank the rows, as deciles and stars do, use --reading rank.";
            }
            let error = Error::unclear(format!("most values of {name} exceed 1, and they are not percentages"));
            return Err(error.remedy(remedy).asking(Question::new(SCALE.key, answers)));
        }
        let (code, reading) = match (self.top == 1.0, percent) {
            (true, false) => return Ok(None),
            (true, true) => ("share_scale", "from 0 to 1 despite its name, since few of its values, if any, exceed 1"),
            (false, true) => ("percent_scale", "as percentages, as its name says"),
            (false, false) => ("percent_scale", "as percentages, since most of its values exceed 1"),
        };
        let doubt = if self.top == 100.0 && spread.seems_mixed() {
            format!(
                " Values between 0 and 1, which were thus read as under 1%: {}. If those are shares, the column mixes two scales and the figures are wrong.",
                spread.fractions
            )
        } else {
            String::new()
        };
        Ok(Some(Notice::new(code, format!("{name} was read {reading}. --scale changes that.{doubt}"))))
    }
}
