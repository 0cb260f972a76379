//! A selection of a series' rows, as the statistics take it.

use crate::model::predictions::Rows;
use crate::stats::forecasts::{Forecast, Forecasts};

pub fn forecast(rows: &Rows, row: u32) -> Option<Forecast> {
    Forecast::new(rows.numbers[row as usize], rows.outcomes[row as usize])
}

pub fn sample(rows: &Rows, selection: impl Iterator<Item = u32>) -> Forecasts {
    if rows.counts.is_empty() {
        Forecasts::new(selection.filter_map(|row| forecast(rows, row)).collect())
    } else {
        Forecasts::counted(selection.filter_map(|row| Some((forecast(rows, row)?, rows.count(row)))).collect())
    }
}

pub fn classes(rows: &Rows) -> Vec<(String, Forecasts)> {
    let groups = rows.classes.iter().flat_map(|classes| classes.groups());
    groups.map(|(name, selection)| (name.to_owned(), sample(rows, selection.into_iter()))).collect()
}
