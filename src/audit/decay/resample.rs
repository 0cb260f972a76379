//! The estimates of one series, on its conversations as they are or on a resample of them.

use crate::import::roles::turns::{Series, Tally};
use crate::stats::half_life::{self, Exponential, Turn};
use crate::stats::rng::{Rng, fingerprint};

const DRAWS: u64 = 2000;
/// A bootstrap of fewer conversations than this would give intervals that are far too narrow.
pub const FEWEST_CONVERSATIONS: usize = 5;
/// With more distinct turns than this, the exponential is not refitted to each resample.
const REFIT_TURNS: usize = 200;

struct Conversation<'a> {
    /// Each tally with its turn's position among all turns.
    cells: Vec<(usize, &'a Tally)>,
    /// Σ w (turn − mean) value and Σ w (turn − mean)², for grounding and for expressed confidence.
    moments: [[f64; 2]; 2],
}

pub struct Panel<'a> {
    pub turns: Vec<f64>,
    conversations: Vec<Conversation<'a>>,
    /// Series with the same conversations share it, and so draw the same resamples.
    pub identity: u64,
}

pub struct Estimate {
    /// By turn, with the number of conversations there.
    pub totals: Vec<(Tally, u64)>,
    /// +∞ if the curve never crosses a half, −∞ if it starts below.
    pub crossing: f64,
    pub fit: Option<Exponential>,
    /// Of grounding and of expressed confidence, within conversations.
    pub slopes: [Option<f64>; 2],
}

/// What is kept of a resample.
pub struct Draw {
    /// The three shares at each turn; NaN at a turn that it does not reach.
    pub shares: Vec<[f32; 3]>,
    pub crossing: f64,
    pub rate: Option<f64>,
    pub slopes: [Option<f64>; 2],
}

fn moments(tallies: &[Tally], read: fn(&Tally) -> (f64, f64)) -> [f64; 2] {
    let weight: f64 = tallies.iter().map(|tally| read(tally).0).sum();
    if tallies.iter().filter(|tally| read(tally).0 > 0.0).count() < 2 {
        return [0.0; 2];
    }
    let centre = tallies.iter().map(|tally| read(tally).0 * tally.turn).sum::<f64>() / weight;
    let level = tallies.iter().map(|tally| read(tally).1).sum::<f64>() / weight;
    tallies.iter().fold([0.0; 2], |[cross, spread], tally| {
        let ((weight, sum), offset) = (read(tally), tally.turn - centre);
        [cross + offset * (sum - weight * level), spread + weight * offset * offset]
    })
}

impl<'a> Panel<'a> {
    pub fn of(series: &'a Series) -> Self {
        let mut turns: Vec<f64> =
            series.conversations.iter().flat_map(|(_, tallies)| tallies).map(|tally| tally.turn).collect();
        turns.sort_unstable_by(f64::total_cmp);
        turns.dedup();
        let conversation = |(_, tallies): &'a (String, Vec<Tally>)| Conversation {
            cells: tallies.iter().map(|tally| (turns.partition_point(|&turn| turn < tally.turn), tally)).collect(),
            moments: [
                moments(tallies, |tally| (tally.n, tally.parts[0])),
                moments(tallies, |tally| (tally.toned, tally.tone)),
            ],
        };
        let conversations = series.conversations.iter().map(conversation).collect();
        Self {
            turns,
            conversations,
            identity: fingerprint(series.conversations.iter().map(|(name, _)| name.as_bytes())),
        }
    }

    pub fn estimate(&self) -> Estimate {
        self.weighted(&vec![1; self.conversations.len()], true)
    }

    /// For each slope, the conversations that bear on it: those with a value at two turns or more.
    pub fn sloped(&self) -> [usize; 2] {
        [0, 1].map(|which| self.conversations.iter().filter(|one| one.moments[which][1] > 0.0).count())
    }

    fn weighted(&self, copies: &[u32], with_fit: bool) -> Estimate {
        let mut totals: Vec<(Tally, u64)> =
            self.turns.iter().map(|&turn| (Tally { turn, ..Tally::default() }, 0)).collect();
        let mut moments = [[0.0; 2]; 2];
        for (conversation, &copies) in self.conversations.iter().zip(copies).filter(|(_, copies)| **copies > 0) {
            let weight = f64::from(copies);
            for &(position, tally) in &conversation.cells {
                let (total, reached) = &mut totals[position];
                total.parts.iter_mut().zip(tally.parts).for_each(|(total, part)| *total += weight * part);
                (total.n, total.toned, total.tone) =
                    (total.n + weight * tally.n, total.toned + weight * tally.toned, total.tone + weight * tally.tone);
                *reached += u64::from(copies);
            }
            moments
                .as_flattened_mut()
                .iter_mut()
                .zip(conversation.moments.as_flattened())
                .for_each(|(total, part)| *total += weight * part);
        }
        let reached = totals.iter().map(|(total, _)| total).filter(|total| total.n > 0.0);
        let curve: Vec<Turn> =
            reached.map(|total| Turn { turn: total.turn, n: total.n, grounded: total.parts[0] }).collect();
        // Rounding must not turn a level series into one that falls by 1e-17 a turn.
        let slope = |[cross, spread]: [f64; 2]| {
            (spread > 0.0).then(|| if (cross / spread).abs() < 1e-14 { 0.0 } else { cross / spread })
        };
        Estimate {
            crossing: half_life::crossing(&curve),
            fit: with_fit.then(|| half_life::exponential(&curve)).flatten(),
            slopes: moments.map(slope),
            totals,
        }
    }

    /// Resamples whole conversations. There are no draws when there are too few of them.
    pub fn draws(&self, seed: u64, progress: impl Fn(f64)) -> Vec<Draw> {
        let size = self.conversations.len();
        let draw = |index: u64| {
            progress(index as f64 / DRAWS as f64);
            let (mut rng, mut copies) = (Rng::stream(seed ^ self.identity, "conversations", index), vec![0; size]);
            (0..size).for_each(|_| copies[rng.below(size as u32) as usize] += 1);
            let estimate = self.weighted(&copies, self.turns.len() <= REFIT_TURNS);
            Draw {
                shares: estimate
                    .totals
                    .iter()
                    .map(|(total, _)| total.parts.map(|part| (part / total.n) as f32))
                    .collect(),
                crossing: estimate.crossing,
                rate: estimate.fit.map(|fit| fit.rate),
                slopes: estimate.slopes,
            }
        };
        (0..if size < FEWEST_CONVERSATIONS { 0 } else { DRAWS }).map(draw).collect()
    }
}
