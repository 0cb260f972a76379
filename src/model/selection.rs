//! Any selection of a series' rows, as the statistics take it.

use super::predictions::{Predictions, SeriesSamples};
use crate::stats::cores;
use crate::stats::forecasts::{Forecast, Forecasts};
use crate::stats::sample::{Observation, Sample};

impl Predictions {
    /// `None` if the row's number is no probability.
    #[inline]
    pub fn forecast(&self, row: u32) -> Option<Forecast> {
        Forecast::new(self.values.numbers[row as usize], self.values.outcomes[row as usize])
    }

    /// Whether any row has a weight or a cluster.
    fn may_be_dependent(&self) -> bool {
        !self.context.clusters.is_empty() || !self.context.weights.is_empty()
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
        let mut sample = if self.may_be_dependent() {
            Sample::of(rows.map(|(row, forecast)| Observation { forecast, unit: self.context.unit(row) }).collect())
        } else if self.context.counts.is_empty() {
            // Nearly every row has a forecast, so this is all the room that will be needed.
            let mut forecasts = Vec::with_capacity(rows.size_hint().1.unwrap_or(0));
            forecasts.extend(rows.map(|(_, forecast)| forecast));
            Forecasts::new(forecasts).into()
        } else {
            Forecasts::weighted(rows.map(|(row, forecast)| (forecast, self.context.count(row) as f64)).collect()).into()
        };
        sample.rounding = self.values.rounding();
        sample
    }

    pub fn samples(&self) -> &SeriesSamples {
        self.values.samples.get_or_init(|| {
            let coded = self.context.classes.as_ref().map(|classes| &classes.names);
            let groups = coded.map_or(Vec::new(), |coded| coded.groups());
            let classes = cores::map(&groups, &|_| {}, |_, (name, selection)| {
                ((*name).to_owned(), self.sample(selection.iter().copied()))
            });
            drop(groups);
            let mut overall: Sample = match coded.filter(|_| !self.may_be_dependent()) {
                Some(coded) => {
                    let classless = self
                        .sample(self.context.all().filter(|&row| coded.codes[row as usize] == 0).collect::<Vec<_>>());
                    let parts = classes.iter().map(|(_, sample)| sample).chain([&classless]);
                    Forecasts::merged(parts.map(|sample| &sample.forecasts)).into()
                }
                None => self.sample(self.context.all()),
            };
            overall.rounding = self.values.rounding();
            SeriesSamples { overall, classes }
        })
    }
}
