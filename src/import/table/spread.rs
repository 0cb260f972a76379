//! How large a column's numbers are.

use super::spelling::Number;

/// Counts of a column's values, enough to place its median and its 95th percentile.
#[derive(Clone, Copy, Default)]
pub struct Spread {
    pub all: f64,
    /// Above 1, 20 and 100.
    above: [f64; 3],
    /// Strictly between 0 and 1.
    pub fractions: f64,
    pub largest: f64,
}

impl Spread {
    /// A probability up to this is 1, and has been rounded upwards.
    pub const ROUNDED_ONE: f64 = 1.0001;

    /// Negative numbers are codes for a missing value, and say nothing about the scale.
    #[inline]
    pub fn add(&mut self, number: Number, weight: f64) {
        if !number.percent && number.value >= 0.0 {
            self.all += weight;
            self.fractions += if number.value > 0.0 && number.value < 1.0 { weight } else { 0.0 };
            if number.value > Self::ROUNDED_ONE {
                self.largest = self.largest.max(number.value);
                for (above, bound) in self.above.iter_mut().zip([1.0, 20.0, 100.0]) {
                    *above += if number.value > bound { weight } else { 0.0 };
                }
            }
        }
    }

    /// Among percentages, more values lie under 1 than from 1 to 20, as when some rows give shares.
    pub fn seems_mixed(&self) -> bool {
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
