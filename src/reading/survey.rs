//! Profiles a table's columns, and keeps a sample of its rows to show how the columns relate.

use super::statement;
use crate::import::table::{Columns, Profile, Row};
use crate::options::{Options, catalogue};
use crate::vocabulary;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A survey beside a reader takes this many rows, and then one in [`STRIDE`], so that it costs little.
const EVERY_ROW: u64 = 4096;
const STRIDE: u32 = 256;
/// The most rows, and the most cells, in the sample.
const SAMPLE_ROWS: usize = 1000;
const SAMPLE_CELLS: usize = 2_000_000;

/// Which rows stay in the sample: those with the most filled cells, and among them any.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    filled: usize,
    lot: u64,
}

#[derive(Default)]
pub struct Survey {
    profiles: Vec<Profile>,
    /// The sample's rows, the least first, each with its position in the sample.
    sampled: BinaryHeap<Reverse<(Merit, usize)>>,
    /// The columns that keep the profile of the first rows.
    settled: Vec<bool>,
}

/// A fixed number for each row that looks random, so that no pattern in the rows' order biases a sample.
#[inline]
fn lot(row: u64) -> u64 {
    let mixed = row.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ (mixed >> 31)).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// Whether the first rows show free text, ids or measurements, which no later row can turn into a probability.
fn is_settled(columns: &Columns, column: usize, options: &Options) -> bool {
    let (name, profile) = (&columns[column].name, &columns[column].profile);
    let on_a_scale = profile.spread.top(columns[column].percent).is_some() && !profile.mostly(profile.negatives * 4);
    let named =
        vocabulary::could_matter(name) || vocabulary::says_probability(name) || columns[column].normal.contains("log");
    let told = [&catalogue::CONFIDENCE, &catalogue::SCALE].iter().any(|spec| options.is_set(spec));
    let may_be_stated =
        profile.mostly(profile.distributions) || (profile.is_numeric() && (on_a_scale || named || told));
    profile.filled >= 500 && profile.has_many_values() && !may_be_stated
}

impl Survey {
    /// A survey to run beside a reader. It leaves settled columns alone, which some formats then need not decode.
    pub fn beside_reader(columns: &Columns, options: &Options) -> Self {
        Self {
            settled: (0..columns.len()).map(|column| is_settled(columns, column, options)).collect(),
            ..Self::default()
        }
    }

    /// Takes some of the rows, and every one that brings a new column or that the reader found `bad`.
    #[inline(always)]
    pub fn offer(&mut self, row: &Row<'_>, kept: bool, bad: bool) {
        if row.place.row <= EVERY_ROW {
            self.add(row, kept, 1);
        } else if lot(row.place.row) < u64::MAX / u64::from(STRIDE) {
            self.add(row, kept, if bad { 1 } else { STRIDE });
        } else if bad || row.columns.len() > self.profiles.len() {
            self.add(row, kept, 1);
        }
    }

    /// Counts a row `times` times. It may enter the sample if `--where` has `kept` it.
    #[inline(never)]
    pub fn add(&mut self, row: &Row<'_>, kept: bool, times: u32) {
        self.profiles.resize_with(row.columns.len(), Profile::default);
        let mut cells = Vec::with_capacity(self.profiles.len());
        for (column, profile) in self.profiles.iter_mut().enumerate() {
            let cell = (self.settled.get(column) != Some(&true)).then(|| row.cell(column));
            let Some(cell) = cell.filter(|cell| !cell.is_missing()) else { continue };
            cells.push((column, profile.add(&cell, row.place.row, times)));
            if cell.bytes().len() > 10
                && vocabulary::position(vocabulary::RESPONSE, row.columns[column].last_part()).is_some()
            {
                profile.statements += times * u32::from(statement::confidence(cell.bytes()).is_some());
            }
        }
        let merit = Merit { filled: cells.len(), lot: lot(!row.place.row) };
        let full = self.sampled.len() >= (SAMPLE_CELLS / self.profiles.len().max(1)).min(SAMPLE_ROWS);
        if !kept || (full && self.sampled.peek().is_some_and(|Reverse((least, _))| merit <= *least)) {
            return;
        }
        let replaced = if full { self.sampled.pop() } else { None };
        let position = replaced.map_or(self.sampled.len(), |Reverse((_, position))| position);
        self.sampled.push(Reverse((merit, position)));
        for profile in &mut self.profiles {
            profile.clear_sampled(position, self.sampled.len());
        }
        cells.into_iter().for_each(|(column, cell)| self.profiles[column].sample[position] = cell);
    }

    /// Gives the columns their profiles.
    pub fn finish(mut self, columns: &mut Columns) {
        self.profiles.resize_with(columns.len(), Profile::default);
        for (index, (column, profile)) in columns.0.iter_mut().zip(self.profiles).enumerate() {
            if self.settled.get(index) == Some(&true) {
                column.profile.sample.clear();
            } else {
                column.profile = profile;
            }
            column.profile.clear_sampled(usize::MAX, self.sampled.len());
        }
    }
}
