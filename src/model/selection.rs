//! Any selection of a series' rows, as the statistics take it.

use super::coded::Coded;
use super::predictions::{Predictions, Rows, SeriesSamples};
use crate::stats::clustered::Unit;
use crate::stats::cores;
use crate::stats::forecasts::{Forecast, Forecasts};
use crate::stats::sample::{Observation, Sample};

impl Rows {
    #[inline]
    pub fn unit(&self, row: u32) -> Unit {
        Unit {
            cluster: self.clusters.get(row as usize).copied().unwrap_or(0),
            weight: self.weights.get(row as usize).copied().unwrap_or(1.0),
            count: self.count(row) as f64,
        }
    }

    /// `None` if the row's number is no probability.
    #[inline]
    pub fn forecast(&self, row: u32) -> Option<Forecast> {
        Forecast::new(self.numbers[row as usize], self.outcomes[row as usize])
    }

    /// Whether any row has a weight or a cluster.
    fn may_be_dependent(&self) -> bool {
        !self.clusters.is_empty() || !self.weights.is_empty()
    }

    /// The number of rows that a selection stands for.
    pub fn size(&self, selection: &[u32]) -> u64 {
        selection.iter().map(|&row| self.count(row)).sum()
    }

    pub fn sample(&self, selection: impl IntoIterator<Item = u32>) -> Sample {
        self.sample_of(selection, |row| self.forecast(row))
    }

    /// A sample with these rows' weights and clusters, and with forecasts of the caller's own.
    pub fn sample_of(
        &self,
        selection: impl IntoIterator<Item = u32>,
        forecast: impl Fn(u32) -> Option<Forecast>,
    ) -> Sample {
        let rows = selection.into_iter().filter_map(|row| Some((row, forecast(row)?)));
        if self.may_be_dependent() {
            Sample::of(rows.map(|(row, forecast)| Observation { forecast, unit: self.unit(row) }).collect())
        } else if self.counts.is_empty() {
            // Nearly every row has a forecast, so this is all the room that will be needed.
            let mut forecasts = Vec::with_capacity(rows.size_hint().1.unwrap_or(0));
            forecasts.extend(rows.map(|(_, forecast)| forecast));
            Forecasts::new(forecasts).into()
        } else {
            Forecasts::weighted(rows.map(|(row, forecast)| (forecast, self.count(row) as f64)).collect()).into()
        }
    }
}

impl Predictions {
    pub fn samples(&self) -> &SeriesSamples {
        self.samples.get_or_init(|| {
            let rows = &self.rows;
            let groups = rows.classes.as_ref().map_or(Vec::new(), Coded::groups);
            let classes = cores::map(&groups, &|_| {}, |_, (name, selection)| {
                ((*name).to_owned(), rows.sample(selection.iter().copied()))
            });
            drop(groups);
            let overall = match rows.classes.as_ref().filter(|_| !rows.may_be_dependent()) {
                Some(coded) => {
                    let classless =
                        rows.sample(rows.all().filter(|&row| coded.codes[row as usize] == 0).collect::<Vec<_>>());
                    let parts = classes.iter().map(|(_, sample)| sample).chain([&classless]);
                    Forecasts::merged(parts.map(|sample| &sample.forecasts)).into()
                }
                None => rows.sample(rows.all()),
            };
            SeriesSamples { overall, classes }
        })
    }
}
