//! What one column holds.

use crate::import::table::Cell;
use crate::import::table::spread::Spread;
use crate::stats::rng::fingerprint;

/// How many different values are listed, and the length of the longest.
const VALUES: usize = 51;
const VALUE_BYTES: usize = 80;

/// Counts of a column's cells by kind. In a long table most of them stand for several rows each.
#[derive(Clone, Default)]
pub struct Profile {
    pub filled: u32,
    pub numbers: u32,
    pub booleans: u32,
    /// Numbers strictly between 0 and 1.
    pub fractions: u32,
    /// Numbers from 0 to 1, numbers below 0, and whole numbers.
    pub shares: u32,
    pub negatives: u32,
    pub wholes: u32,
    /// The lowest number, and how often it occurs.
    pub lowest: Option<f64>,
    pub at_lowest: u32,
    pub spread: Spread,
    /// Numbers that rise by one a row, as in an index.
    pub steps: u32,
    /// The latest number, less its row's number.
    offset: f64,
    pub lists: u32,
    /// Lists that add up to 1, and the length of the longest list.
    pub distributions: u32,
    pub longest_list: usize,
    /// Texts that state a confidence. Only a column of responses is searched for them.
    pub statements: u32,
    /// The first different values, and how often each occurs.
    pub values: Vec<String>,
    counts: Vec<u32>,
    /// Equal in two columns that say the same in every row.
    pub digest: u64,
    /// Its cells in the table's sample of rows, which is the same for every column.
    pub sample: Vec<Sampled>,
}

/// One cell of the sample.
#[derive(Clone, Copy)]
pub struct Sampled {
    /// NaN if it is no number.
    pub number: f32,
    /// Its position in [`Profile::values`], if it is there.
    pub value: Option<u8>,
}

const MISSING: Sampled = Sampled { number: f32::NAN, value: None };

impl Profile {
    /// Counts a filled cell of row number `row`, `times` times.
    pub fn add(&mut self, cell: &Cell<'_>, row: u64, times: u32) -> Sampled {
        let (number, boolean) = (cell.number(), cell.boolean());
        let count = |counter: &mut u32, counts: bool| *counter += if counts { times } else { 0 };
        count(&mut self.filled, true);
        count(&mut self.booleans, boolean.is_some());
        if let Some(number) = number {
            let value = number.value;
            self.spread.add(number, times.into());
            count(&mut self.numbers, true);
            count(&mut self.fractions, value > 0.0 && value < 1.0);
            count(&mut self.shares, (0.0..=Spread::ROUNDED_ONE).contains(&value));
            count(&mut self.negatives, value < 0.0);
            count(&mut self.wholes, value.fract() == 0.0);
            count(&mut self.steps, value > 1.0 && value - row as f64 == self.offset);
            if self.lowest.is_none_or(|lowest| value < lowest) {
                (self.lowest, self.at_lowest) = (Some(value), 0);
            }
            count(&mut self.at_lowest, self.lowest == Some(value));
            self.offset = value - row as f64;
        } else if let Some(list) = cell.numbers() {
            let adds_up = (list.iter().sum::<f64>() - 1.0).abs() <= 0.04 && list.iter().all(|&share| share >= 0.0);
            count(&mut self.lists, true);
            count(&mut self.distributions, adds_up && list.len() > 1 && !list.contains(&1.0));
            self.longest_list = self.longest_list.max(list.len());
        } else {
            count(&mut self.lists, matches!(cell, Cell::List(..)));
        }
        let meaning = boolean.map(f64::from).or(number.map(|number| number.value)).map(f64::to_le_bytes);
        let start = &cell.bytes()[..cell.bytes().len().min(VALUE_BYTES)];
        let said = fingerprint([meaning.as_ref().map_or(start, |bytes| &bytes[..]), &row.to_le_bytes()]);
        self.digest = self.digest.wrapping_add(said ^ (said >> 29));
        let value = if cell.bytes().len() <= VALUE_BYTES { self.count_value(&cell.text(), times) } else { None };
        Sampled { number: number.map_or(f32::NAN, |number| number.value as f32), value }
    }

    fn count_value(&mut self, text: &str, times: u32) -> Option<u8> {
        let position = self.values.iter().position(|value| value == text).unwrap_or(self.values.len());
        if position == self.values.len() && position < VALUES {
            self.values.push(text.to_owned());
            self.counts.push(0);
        }
        *self.counts.get_mut(position)? += times;
        Some(position as u8)
    }

    /// Gives the sample `rows` rows, and empties the one at `position`.
    pub fn clear_sampled(&mut self, position: usize, rows: usize) {
        self.sample.resize(rows, MISSING);
        self.sample.get_mut(position).into_iter().for_each(|cell| *cell = MISSING);
    }

    /// Each listed value as a cell, with its count.
    pub fn tally(&self) -> impl Iterator<Item = (Cell<'_>, u32)> {
        self.values.iter().map(|value| Cell::from_text(value.as_bytes())).zip(self.counts.iter().copied())
    }

    /// How many cells have a listed value that passes `test`.
    pub fn count(&self, test: impl Fn(&Cell<'_>) -> bool) -> u32 {
        self.tally().filter(|(value, _)| test(value)).map(|(_, count)| count).sum()
    }

    /// Whether [`Self::values`] lacks some of the column's values.
    pub fn has_many_values(&self) -> bool {
        self.values.len() == VALUES || self.counts.iter().sum::<u32>() < self.filled
    }

    /// What `read` makes of each cell of the sample, for a column with few values.
    pub fn sampled<T: Clone>(&self, read: impl Fn(&Cell<'_>) -> Option<T>) -> Vec<Option<T>> {
        let read: Vec<Option<T>> = self.tally().map(|(value, _)| read(&value)).collect();
        self.sample.iter().map(|cell| read[usize::from(cell.value?)].clone()).collect()
    }

    pub fn sampled_numbers(&self) -> Vec<Option<f64>> {
        self.sample.iter().map(|cell| (!cell.number.is_nan()).then_some(cell.number.into())).collect()
    }

    /// Whether `count` is more than half of the filled cells.
    pub fn mostly(&self, count: u32) -> bool {
        count * 2 > self.filled
    }

    /// Whether `count` is over nine tenths of the filled cells.
    pub fn nearly_all(&self, count: u32) -> bool {
        u64::from(count) * 10 > u64::from(self.filled) * 9
    }

    /// Yes and no, but for a few strays such as ties.
    pub fn is_binary(&self) -> bool {
        self.nearly_all(self.booleans)
    }

    pub fn is_numeric(&self) -> bool {
        self.mostly(self.numbers)
    }
}
