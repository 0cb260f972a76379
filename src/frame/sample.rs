//! A sample of rows, which shows how the columns relate. Counts never rest on it.

use super::Frame;

/// The most rows, and the most cells, in the sample.
const ROWS: usize = 1000;
const CELLS: usize = 2_000_000;
/// For each row of the sample, about this many are drawn. Those with the most filled cells stay.
const DRAWN: usize = 4;

/// A fixed number for each row that looks random, so that no pattern in the rows' order biases a sample.
fn lot(row: u32) -> u64 {
    let mixed = (!(u64::from(row) + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ (mixed >> 31)).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

impl Frame {
    /// Gives every column's profile its cells in one sample of these rows.
    pub fn draw_sample(&mut self, rows: &[u32]) {
        let size = (CELLS / self.columns.len().max(1)).min(ROWS);
        let highest_lot = (u64::MAX / rows.len().max(1) as u64).saturating_mul((size * DRAWN) as u64);
        let mut drawn: Vec<u32> = rows.iter().copied().filter(|&row| !lot(row) <= highest_lot).collect();
        let mut filled: Vec<(usize, u32)> = drawn.iter().map(|&row| (0, row)).collect();
        for column in 0..self.columns.len() {
            let cells = self.map(column, &drawn, |cell| !cell.is_missing());
            filled.iter_mut().zip(cells).for_each(|(row, is_filled)| row.0 += usize::from(is_filled));
        }
        filled.sort_unstable_by_key(|&(cells, row)| std::cmp::Reverse((cells, lot(row))));
        drawn = filled.into_iter().take(size).map(|(_, row)| row).collect();
        drawn.sort_unstable();
        for column in 0..self.columns.len() {
            let sample = self.map(column, &drawn, |cell| self.columns[column].profile.sampled_cell(cell));
            self.columns.0[column].profile.sample = sample;
        }
    }
}
