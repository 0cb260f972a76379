//! Decides whether a column of probabilities is on the scale of 1, of 100, or of something else.
//!
//! The first rows give a guess. The whole column has the last word, and a wrong guess means that the
//! rows are read again, so their order cannot change the scale.

use super::cell::Number;
use super::columns::Columns;
use super::row::Row;
use crate::error::{Error, Result};
use crate::import::notice::{BadRow, Notice, quoted};
use crate::options::{Options, catalogue::SCALE};

/// Counts of a column's values, enough to place its median and its 95th percentile.
#[derive(Clone, Copy, Default)]
pub struct Spread {
    all: f64,
    /// Above 1, 20 and 100.
    above: [f64; 3],
    /// Strictly between 0 and 1.
    fractions: f64,
}

impl Spread {
    /// Negative numbers are codes for a missing value, and say nothing about the scale.
    #[inline]
    pub fn add(&mut self, number: Number, weight: f64) {
        if !number.percent && number.value >= 0.0 {
            self.all += weight;
            self.fractions += if number.value > 0.0 && number.value < 1.0 { weight } else { 0.0 };
            if number.value > 1.0 {
                for (above, bound) in self.above.iter_mut().zip([1.0, 20.0, 100.0]) {
                    *above += if number.value > bound { weight } else { 0.0 };
                }
            }
        }
    }

    /// Among percentages, more values lie under 1 than from 1 to 20, as when some rows give shares.
    fn seems_mixed(&self) -> bool {
        self.fractions > self.above[0] - self.above[1]
    }

    /// The value that stands for 1, if the numbers tell. Under a name that says percent, more than a
    /// few strays above 1 are enough.
    pub fn top(&self, named_percent: bool) -> Option<f64> {
        let [over_one, over_twenty, over_hundred] = self.above.map(|above| above * 20.0 > self.all);
        if named_percent && over_one && !over_hundred {
            Some(100.0)
        } else if self.above[0] * 2.0 <= self.all {
            Some(1.0)
        } else {
            (over_twenty && !over_hundred).then_some(100.0)
        }
    }
}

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
        if seen.0.len() <= self.column {
            seen.0.resize(self.column + 1, Spread::default());
        }
        let number = row.number(self.column)?;
        seen.0[self.column].add(number, weight as f64);
        let share = if number.percent { number.value } else { number.value / self.top };
        // Sums of probabilities in single precision overshoot by about this much.
        if (0.0..=1.0 + 2e-7).contains(&share) {
            Ok(share.min(1.0))
        } else {
            let example = format!("{}, on 0 to {}", quoted(&row.cell(self.column).text()), self.top);
            Err(BadRow::field(&row.columns[self.column].name, "is outside its scale").like(example))
        }
    }

    /// Refuses a scale that cannot be told, and gives a notice of one that was inferred.
    pub fn check(&self, columns: &Columns, seen: &Spreads) -> Result<Option<Notice>> {
        let (name, percent) = (quoted(&columns[self.column].name), columns[self.column].percent);
        let Some(spread) = seen.0.get(self.column).filter(|spread| !self.given && spread.all > 0.0) else {
            return Ok(None);
        };
        if spread.top(percent).is_none() {
            let error = Error::unclear(format!("most values of {name} exceed 1, and they are not percentages"));
            return Err(error.remedy("Give the value that stands for certainty with --scale, such as --scale 5."));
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
