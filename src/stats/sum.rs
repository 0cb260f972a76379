//! Ways to add numbers up.

/// A weighted sum of values in [−2, 2] that does not depend on the order of its terms.
///
/// Terms are held as multiples of 2⁻⁶⁰, so the error of a mean is below 1e-18.
#[derive(Clone, Copy, Default)]
pub struct OrderFreeSum(i128);

const UNIT: f64 = (1u64 << 60) as f64;

impl OrderFreeSum {
    /// Adds `value`, `times` times over.
    pub fn add(&mut self, value: f64, times: u64) {
        self.0 += i128::from((value * UNIT) as i64) * i128::from(times);
    }

    pub fn total(self) -> f64 {
        self.0 as f64 / UNIT
    }
}

/// Neumaier's compensated sum, step for step as `sum()` in CPython 3.12 and later.
pub fn compensated(values: impl Iterator<Item = f64>) -> f64 {
    let (mut total, mut lost) = (0.0f64, 0.0f64);
    for value in values {
        let next = total + value;
        lost += if total.abs() >= value.abs() { (total - next) + value } else { (value - next) + total };
        total = next;
    }
    if lost != 0.0 && lost.is_finite() { total + lost } else { total }
}

/// The plain left-to-right sum from +0, as JavaScript and CPython 3.11 add.
pub fn naive(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, |total, value| total + value)
}

/// The mean, and the standard deviation with divisor N − `lost_degrees`.
pub fn mean_and_deviation(values: &[f64], lost_degrees: usize) -> (f64, f64) {
    let mean = naive(values.iter().copied()) / values.len() as f64;
    let squares = naive(values.iter().map(|value| (value - mean) * (value - mean)));
    (mean, (squares / values.len().saturating_sub(lost_degrees).max(1) as f64).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_match_both_pythons() {
        // sum([0.1] * 10) in CPython 3.12 and in 3.11.
        assert_eq!(compensated([0.1; 10].into_iter()), 1.0);
        assert_eq!(naive([0.1; 10].into_iter()), 0.9999999999999999);
        assert_eq!(compensated([1.0, 1e100, 1.0, -1e100].into_iter()), 2.0);
    }

    #[test]
    fn repeating_a_term_equals_weighting_it() {
        let (mut repeated, mut weighted) = (OrderFreeSum::default(), OrderFreeSum::default());
        (0..10).for_each(|_| repeated.add(0.1, 1));
        weighted.add(0.1, 10);
        assert_eq!((repeated.total(), weighted.total()), (1.0, 1.0));
    }
}
