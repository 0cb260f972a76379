//! Puts together the forecasts of a table that has a row for each quantile.

use super::labels::RowLabels;
use super::labels::{LabelColumns, RowLabel};
use super::layout::LongColumns;
use super::numbers::Notation;
use super::values::{CROSSED, truth_digest};
use crate::error::{Error, Result};
use crate::import::table::Row;
use crate::model::estimates::{Quantiles, rounded_level};
use crate::notice::{BadRow, Place, Skips};
use crate::reading::pass::Refusal;
use crate::reading::repeats::{combined, digest};
use foldhash::HashMap;

const MOST_LEVELS: usize = 1000;
/// Forecasts with levels of their own leave most of the grid empty. This many cells for each row are put up with.
const CELLS_PER_ROW: usize = 20;

struct Entry {
    forecast: u32,
    level: f64,
    /// The quantile minus the truth.
    gap: f64,
    place: Place,
}

/// The rows of one series.
#[derive(Default)]
pub struct Forecasts {
    numbers: HashMap<u64, u32>,
    /// Each forecast's label and truth.
    heads: Vec<(RowLabel, f64)>,
    entries: Vec<Entry>,
}

/// The columns that a row is read by.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub long: LongColumns,
    pub truth: usize,
    /// Rows that agree in these and in the truth are one forecast.
    pub key: &'a [usize],
    pub notation: Notation,
}

pub struct Assembled {
    pub quantiles: Quantiles,
    pub labels: RowLabels,
    /// The table's rows behind them.
    pub rows: u64,
}

impl Forecasts {
    /// `label` takes the forecast's number, and is only called for its first row.
    pub fn push(
        &mut self,
        reader: Reader<'_>,
        row: &Row<'_>,
        label: impl FnOnce(u64) -> Result<RowLabel>,
    ) -> Result<(), Refusal> {
        let Reader { long, truth, key, notation } = reader;
        let level = row.get(long.level, "is not a level between 0 and 1", |cell| {
            let level = cell.number().map(|level| if level.percent { level.value } else { level.value / long.top })?;
            Some(rounded_level(level)).filter(|&level| level > 0.0 && level < 1.0)
        })?;
        let (value, truth) = (notation.number(row, long.value)?, notation.number(row, truth)?);
        let key =
            key.iter().fold(combined(1, truth.to_bits()), |key, &column| combined(key, digest(&row.cell(column))));
        let forecast = *self.numbers.entry(key).or_insert(self.heads.len() as u32);
        if forecast as usize == self.heads.len() {
            self.heads.push((label(u64::from(forecast) + 1)?, truth));
        }
        self.entries.push(Entry { forecast, level, gap: value - truth, place: row.place });
        Ok(())
    }

    /// The forecasts that can be used. The rows of the others go to `skips`.
    pub fn finish(mut self, columns: &LabelColumns, skips: &mut Skips) -> Result<Assembled> {
        self.entries.sort_by(|a, b| a.forecast.cmp(&b.forecast).then(a.level.total_cmp(&b.level)));
        let mut usable = Vec::new();
        for entries in self.entries.chunk_by(|a, b| a.forecast == b.forecast) {
            let any = |test: fn(&Entry, &Entry) -> bool| entries.windows(2).any(|pair| test(&pair[0], &pair[1]));
            let cause = if any(|a, b| a.level == b.level && a.gap != b.gap) {
                "gives another value for a quantile than a row that no column tells from it"
            } else if any(|a, b| a.gap > b.gap) {
                CROSSED
            } else if !any(|a, b| a.level < b.level) {
                "is the only quantile of its forecast (--ignore leaves out a column that differs between its rows)"
            } else {
                usable.push(entries);
                continue;
            };
            entries.iter().for_each(|entry| skips.add(BadRow::whole(cause), entry.place));
        }
        let rows = || usable.iter().copied().flatten();
        let levels: std::collections::BTreeSet<u64> = rows().map(|entry| entry.level.to_bits()).collect();
        let levels: Vec<f64> = levels.into_iter().map(f64::from_bits).collect();
        let used = rows().count();
        if levels.len() > MOST_LEVELS || levels.len() * usable.len() > CELLS_PER_ROW * used {
            return Err(Error::input(format!("its forecasts have {} different quantile levels", levels.len()))
                .remedy("They need to share their levels, and can have at most 1,000."));
        }
        let (mut gaps, mut labels) = (vec![f64::NAN; levels.len() * usable.len()], RowLabels::default());
        for (entries, gaps) in usable.iter().zip(gaps.chunks_mut(levels.len().max(1))) {
            entries.iter().for_each(|entry| gaps[levels.partition_point(|&level| level < entry.level)] = entry.gap);
            let (label, truth) = self.heads[entries[0].forecast as usize];
            columns.push(label, truth_digest(truth), &mut labels);
        }
        Ok(Assembled { quantiles: Quantiles { levels, are_bounds: false, gaps }, labels, rows: used as u64 })
    }
}
