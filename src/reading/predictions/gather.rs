//! Takes the rows of a confidence table, one by one.

use super::context::Context;
use super::distribution::Distribution;
use super::layout::{Outcome, PredictionColumns, Stated};
use super::number::{NumberColumn, NumberForm};
use super::yes_no::Unread;
use crate::error::{Error, Result};
use crate::import::table::{Cell, Row};
use crate::limits;
use crate::notice::{BadRow, Skips};
use crate::question::Question;
use crate::reading::labels::slot;
use crate::reading::log::Extraction;
use crate::reading::pass::Refusal;
use crate::reading::repeats::digest;
use crate::reading::scale::Spreads;
use crate::reading::statement;

/// The limit on series × classes.
const CELLS: usize = 20_000;
/// Past this many shares, a series keeps only each row's largest.
const SHARES_KEPT: usize = 1 << 26;
/// How many responses are shown with the number taken from them, and as many again without one.
const EXTRACTIONS: usize = 4;

/// One series, while its rows come in.
#[derive(Default)]
pub struct GatheredSeries {
    pub numbers: Vec<f64>,
    pub outcomes: Vec<bool>,
    /// Each row's index in the table's [`Context`].
    pub picks: Vec<u32>,
    /// The rows, each as often as its count says.
    pub n: u64,
    /// For each row, the squared error summed over the choices.
    pub squared_errors: Vec<f64>,
    /// The distributions, for as long as all have the same choices.
    pub shares: Vec<f64>,
    pub labels: Vec<u16>,
    pub skips: Skips,
}

#[derive(Default)]
pub struct GatheredTable {
    /// For each value of the series column, a series for each column of numbers.
    pub series: Vec<GatheredSeries>,
    pub context: Context,
    pub spreads: Spreads,
    pub synthetic: u64,
    pub weightless: u64,
    /// The rows whose outcome could be read, and the values of those whose outcome could not.
    pub judged: u64,
    pub unread: Unread,
    /// For each value of the series column, the rows that were skipped for all of its series.
    pub skipped: Vec<u64>,
    pub extractions: Vec<Extraction>,
    /// The rows whose label is the position of the likeliest choice, and those in which it is one more.
    pub label_at_top: u64,
    pub label_past_top: u64,
    shares: Vec<f64>,
}

/// What one row adds to each of its series.
struct Entry<'a> {
    chosen: &'a PredictionColumns,
    row: &'a Row<'a>,
    count: u64,
    weight: f64,
    /// Its index in the context, once a series has taken it.
    index: Option<u32>,
}

fn too_many_counted() -> Error {
    Error::input("the counts are past the limit of 10¹⁵ rows")
}

/// Refuses more series × classes than the limit.
#[inline]
pub fn check_size(series: usize, classes: usize) -> Result<()> {
    #[cold]
    fn refusal() -> Error {
        Error::unclear("it is past the limit of 20,000 series × classes")
            .remedy("Choose fewer series, or a coarser column with --class; --class \"\" takes none.")
            .asking(Question::open(crate::options::catalogue::CLASS.key))
    }
    if series * classes.max(1) > CELLS { Err(refusal()) } else { Ok(()) }
}

pub fn take(chosen: &PredictionColumns, all: &mut GatheredTable, row: &Row<'_>) -> Result<(), Refusal> {
    let context = &chosen.context;
    let count = context.count.map_or(Ok(1), |column| row.count(column))?;
    if count as f64 > limits::COUNTED_ROWS {
        return Err(too_many_counted().into());
    }
    if context.is_synthetic(row)? {
        all.synthetic = all.synthetic.saturating_add(count);
        return Ok(());
    }
    let weight = context.weight(row)?;
    all.weightless += u64::from(weight == 0.0);
    let value = match context.series {
        None => 0,
        Some(column) if context.series_is_optional => all.context.series.group(&row.cell(column), "series")?,
        Some(column) => all.context.series.group(&row.filled(column)?, "series")?,
    };
    let (first, width) = (value * chosen.stated.width(), chosen.stated.width());
    if all.series.len() < first + width {
        check_size(first + width, 1)?;
        all.series.resize_with(first + width, GatheredSeries::default);
    }
    let mut entry = Entry { chosen, row, count, weight, index: None };
    let taken = match &chosen.stated {
        Stated::Numbers { columns, .. } => all.take_numbers(columns, first, &mut entry),
        Stated::Distribution { distribution, positive } => all.take_shares(distribution, *positive, first, &mut entry),
    };
    if let Err(Refusal::Row(_)) = taken {
        *slot(&mut all.skipped, value) += 1;
    }
    taken
}

impl GatheredTable {
    /// Keeps count of the outcomes that could be read, and of those that could not.
    #[inline(always)]
    fn note<T>(&mut self, outcome: Result<T, BadRow>, entry: &Entry<'_>) -> Result<T, BadRow> {
        match outcome {
            Ok(_) => self.judged += 1,
            Err(_) => self.unread.add(entry.row, entry.chosen.outcome.column()),
        }
        outcome
    }

    #[inline(always)]
    fn take_numbers(&mut self, columns: &[NumberColumn], first: usize, entry: &mut Entry<'_>) -> Result<(), Refusal> {
        let hit = self.note(entry.chosen.outcome.read(entry.row, 0, 0), entry);
        for (index, column) in columns.iter().enumerate() {
            // A number counts towards its column's scale even in a row without an outcome.
            let number = column.read(entry.row, &mut self.spreads, entry.count);
            if let NumberForm::InText(_) = column.form {
                self.show_extraction(&entry.row.cell(column.column), number.as_ref().ok().copied());
            }
            match (number, &hit) {
                (Ok(number), &Ok(hit)) => _ = self.add(first + index, number, hit, entry)?,
                (Err(bad), Ok(_)) => self.series[first + index].skips.add(bad, entry.row.place),
                (_, Err(_)) => {}
            }
        }
        Ok(hit.map(drop)?)
    }

    fn show_extraction(&mut self, text: &Cell<'_>, number: Option<f64>) {
        let alike = self.extractions.iter().filter(|shown| shown.number.is_some() == number.is_some()).count();
        if alike < EXTRACTIONS && !text.is_missing() {
            self.extractions.push(Extraction { text: statement::excerpt(&text.text()), number });
        }
    }

    fn take_shares(
        &mut self,
        distribution: &Distribution,
        positive: Option<usize>,
        series: usize,
        entry: &mut Entry<'_>,
    ) -> Result<(), Refusal> {
        let complete = distribution.read(entry.row, &mut self.shares)?;
        let width = self.shares.len();
        let top = (0..width).fold(0, |best, next| if self.shares[next] > self.shares[best] { next } else { best });
        let followed = positive.unwrap_or(top);
        let lacking = || BadRow::field(distribution.role(), "lacks the choice that is the event");
        let number = self.shares.get(followed).ok_or_else(lacking)?.min(1.0);
        let Outcome::Choice(label) = &entry.chosen.outcome else {
            let hit = self.note(entry.chosen.outcome.read(entry.row, top, width), entry)?;
            return Ok(self.add(series, number, hit, entry).map(drop)?);
        };
        let right = self.note(label.read(entry.row, width), entry)?;
        self.label_at_top += u64::from(right == top);
        self.label_past_top += u64::from(right == top + 1);
        if self.add(series, number, followed == right, entry)? {
            let one = &mut self.series[series];
            let miss = |(index, share): (usize, &f64)| {
                (share - f64::from(index == right)) * (share - f64::from(index == right))
            };
            one.squared_errors.push(self.shares.iter().enumerate().map(miss).sum());
            let alike = one.shares.len() == (one.picks.len() - 1) * width && one.labels.len() + 1 == one.picks.len();
            if alike && complete && positive.is_none() && width <= limits::GROUPS && one.shares.len() < SHARES_KEPT {
                one.shares.extend(self.shares.iter().map(|share| share.min(1.0)));
                one.labels.push(right as u16);
            } else {
                (one.shares, one.labels) = Default::default();
            }
        }
        Ok(())
    }

    /// Adds a row to a series, and says whether it counts at all.
    #[inline(always)]
    fn add(&mut self, series: usize, number: f64, hit: bool, entry: &mut Entry<'_>) -> Result<bool> {
        let Entry { chosen, row, count, weight, .. } = *entry;
        if count == 0 || weight == 0.0 {
            return Ok(false);
        }
        let index = match entry.index {
            Some(index) => index,
            None => {
                let label = || digest(&row.cell(chosen.outcome.column()));
                let index = self.context.push(&chosen.context, row, (count, weight), label)?;
                check_size(self.series.len(), self.context.classes.names.len())?;
                *entry.index.insert(index)
            }
        };
        let one = &mut self.series[series];
        one.n += count;
        // Adding 0 turns −0 into 0.
        one.numbers.push(number + 0.0);
        one.outcomes.push(hit);
        one.picks.push(index);
        if one.n > limits::COUNTED_ROWS as u64 { Err(too_many_counted()) } else { Ok(true) }
    }
}
