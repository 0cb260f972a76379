//! Takes the error bars of each series from a table's rows.

use super::layout::{Form, Stated};
use super::long::{self, Reader};
use super::numbers::Notation;
use super::values::{self, Scratch};
use crate::error::Result;
use crate::frame::{Frame, Row};
use crate::model::estimates::Bars;
use crate::notice::{BadRow, Skips};

/// The values of one series.
pub struct SeriesValues {
    pub bars: Bars,
    /// For each estimate, its row, or the first if it has one for each quantile.
    pub rows: Vec<u32>,
    /// Each estimate's number among those offered to the series, from 1, and a digest of its truth. Both serve to pair
    /// it, and are left empty where nothing is paired.
    pub numbers: Vec<u64>,
    pub truths: Vec<u64>,
    /// The table's rows behind them.
    pub rows_used: u64,
}

impl SeriesValues {
    pub fn of(bars: Bars) -> Self {
        Self { bars, rows: Vec::new(), numbers: Vec::new(), truths: Vec::new(), rows_used: 0 }
    }

    #[inline]
    pub fn add(&mut self, row: u32, rows_used: usize, pairing: Option<(u64, u64)>) {
        self.rows.push(row);
        self.rows_used += rows_used as u64;
        if let Some((number, truth)) = pairing {
            self.numbers.push(number);
            self.truths.push(truth);
        }
    }
}

pub struct Gatherer<'a> {
    pub frame: &'a Frame,
    pub stated: &'a [Stated],
    pub notation: Notation,
    /// With a row for each quantile, the columns that tell forecasts apart.
    pub key: Vec<usize>,
    pub pairs: bool,
}

impl Gatherer<'_> {
    /// A series of these rows for each set of stated error bars. A row that any of them cannot use goes to `skips`.
    pub fn gather(&self, rows: &[u32], skips: &mut Skips) -> Result<Vec<SeriesValues>> {
        if let Stated { form: Form::Long(long), truth, .. } = &self.stated[0] {
            let reader = Reader { long: *long, truth: truth[0], key: &self.key, notation: self.notation };
            return Ok(vec![long::assemble(reader, self.frame, rows, self.pairs, skips)?]);
        }
        let mut all: Vec<_> =
            self.stated.iter().map(|stated| SeriesValues::of(values::empty_bars(&stated.form))).collect();
        let mut scratch = Scratch::default();
        for (row, number) in self.frame.rows(rows).zip(1..) {
            self.take(&row, number, &mut scratch, &mut all).unwrap_or_else(|bad| skips.add(bad, row.place()));
        }
        Ok(all)
    }

    #[inline(never)]
    fn take(&self, row: &Row<'_>, number: u64, scratch: &mut Scratch, all: &mut [SeriesValues]) -> Result<(), BadRow> {
        let mut taken = Ok(());
        for (stated, series) in self.stated.iter().zip(all) {
            let truth = values::push(stated, row, self.notation, scratch, &mut series.bars);
            taken = taken.and(truth.map(|truth| series.add(row.index, 1, self.pairs.then_some((number, truth)))));
        }
        taken
    }
}
