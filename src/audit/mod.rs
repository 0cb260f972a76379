//! One module an audit: data and options to a result that can be saved. No charts, no browser.

pub mod agent_log;
pub mod bias;
pub mod confidence;
pub mod covariance;
pub mod decay;
pub mod error_bars;
pub mod finding;
pub mod gate;
pub mod study;

/// Is told what share of a long computation is done.
pub type Progress<'a> = &'a dyn Fn(f64);

/// Which series to compare: every pair of up to six, and beyond that each with the first.
fn pairs(series: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..if series <= 6 { series } else { 1 }).flat_map(move |a| (a + 1..series).map(move |b| (a, b)))
}
