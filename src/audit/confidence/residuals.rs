//! How far each stated probability lies from its outcome, for the search for slices.

use crate::audit::breakdown::slices::{Residual, Residuals, SliceTest, Traces};
use crate::model::predictions::Predictions;
use crate::stats::forecasts::Forecast;
use crate::stats::miscalibration::Evidence;
use crate::stats::sum::OrderFreeSum;

pub(super) struct Gaps<'a> {
    series: &'a Predictions,
    /// A probability for each row.
    stated: &'a [f64],
    /// The gap of each tenth of the stated numbers, in the whole series.
    usual: [f64; 10],
}

fn tenth(p: f64) -> usize {
    ((p * 10.0) as usize).min(9)
}

impl<'a> Gaps<'a> {
    pub fn new(series: &'a Predictions, stated: &'a [f64]) -> Self {
        let (rows, heaviest) = (&series.context, series.context.heaviest());
        let (mut errors, mut weights) = ([OrderFreeSum::default(); 10], [OrderFreeSum::default(); 10]);
        for (row, &p) in rows.all().zip(stated) {
            let (weight, count) = (rows.unit(row).weight / heaviest, rows.count(row));
            errors[tenth(p)].add(weight * (p - f64::from(series.values.outcomes[row as usize])), count);
            weights[tenth(p)].add(weight, count);
        }
        let usual = std::array::from_fn(|tenth| errors[tenth].total() / weights[tenth].total().max(f64::MIN_POSITIVE));
        Self { series, stated, usual }
    }
}

impl Residuals for Gaps<'_> {
    #[inline]
    fn of(&self, row: u32) -> Residual {
        let p = self.stated[row as usize];
        let usual = self.usual[tenth(p)];
        let expected = (p - usual).clamp(0.001, 0.999);
        Residual { error: p - f64::from(self.is_hit(row)), usual, variance: expected * (1.0 - expected) }
    }

    #[inline]
    fn is_hit(&self, row: u32) -> bool {
        self.series.values.outcomes[row as usize]
    }

    fn traces(&self) -> Traces {
        let errors: Vec<f64> = self.series.context.all().map(|row| self.of(row).error).collect();
        Traces {
            stated: Some(self.stated.to_vec()),
            later: vec![errors.iter().map(|error| error.abs()).collect(), errors],
        }
    }

    fn test(&self, rows: &[u32]) -> SliceTest {
        let forecast = |row: u32| Forecast::new(self.stated[row as usize], self.is_hit(row));
        let sample = self.series.sample_of(rows.iter().copied(), forecast);
        SliceTest {
            p_value: Evidence::of(&sample).gap_p_value(),
            independence: sample.dependent().map_or(1.0, |rows| rows.effective_n() / rows.effective_n_of_weights()),
        }
    }
}
