//! What a whole series shows of its errors, and a small part of it would miss.
//!
//! Forty rows of a slow error look steadier than they are, and forty rows of a heavy-tailed one mostly lack the tail.
//! Among many parts, some would then be called off. So a part is taken to be no surer than its whole allows.

use super::memory::Inflation;

/// The fewest degrees of freedom a row that the whole imposes, which are those of Student's t with 5. Tails that seem
/// heavier are more often one faulty part, and that must not cloud all the others.
const FEWEST_DEGREES: f64 = 0.25;

/// The limits on how sure a part can be.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The least inflation over time.
    pub memory: Inflation,
    /// The most degrees of freedom that one row adds to a sum of squared errors.
    pub degrees: f64,
    /// The least inflation of a share of misses by their being the heavy rows.
    pub heavy_misses: f64,
    /// The least [heaviness](super::width::heaviness) of the tails.
    pub heaviness: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory: Inflation::NONE, degrees: f64::INFINITY, heavy_misses: 1.0, heaviness: 0.0 }
    }
}

impl Limits {
    /// Those of a whole series, from its memory and the mean and variance of its squared errors, if it has them.
    pub fn of_whole(memory: Inflation, squares: Option<(f64, f64)>) -> Self {
        let seen = squares.filter(|&(_, variance)| variance > 0.0).map(|(mean, variance)| 2.0 * mean * mean / variance);
        Self { memory, degrees: seen.map_or(f64::INFINITY, |degrees| degrees.max(FEWEST_DEGREES)), ..Self::default() }
    }

    /// Those of the part whose rows have these rising `positions` in the whole.
    ///
    /// A row that comes a whole memory after the one before it is news in full, and a nearer one in proportion.
    pub fn of_part(self, positions: &[u32]) -> Self {
        let least = |memory: f64| {
            let news = positions.windows(2).map(|pair| (f64::from(pair[1].abs_diff(pair[0])) / memory).min(1.0));
            positions.len() as f64 / (1.0 + news.sum::<f64>())
        };
        Self { memory: Inflation { mean: least(self.memory.mean), squares: least(self.memory.squares) }, ..self }
    }
}
