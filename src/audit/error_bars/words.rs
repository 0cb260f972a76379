//! Phrases that the findings on error bars share.

use super::result::{Coverage, Metrics, Misplaced, Series, Verdict};
use crate::audit::breakdown::findings::Phrases;

use crate::words::Format::{Measure, Percent};
use crate::words::{count, name, plural};

/// A level as a promise has it: "90%", or "97.5%".
pub fn promised(level: f64) -> String {
    format!("{}%", format!("{:.4}", 100.0 * level).trim_end_matches('0').trim_end_matches('.'))
}

/// A factor to three digits.
pub fn factor(value: f64) -> String {
    match value {
        100.0..1e7 => count(value.round() as u64),
        10.0..100.0 => format!("{value:.1}"),
        0.1..10.0 => format!("{value:.2}"),
        _ => Measure.show(value),
    }
}

pub fn as_wide(widen: f64) -> String {
    match widen {
        ..0.001 => "a thousandth as wide, or less".to_owned(),
        1.9..=2.1 => "twice as wide".to_owned(),
        0.475..=0.525 => "half as wide".to_owned(),
        1.25..10.0 => format!("{} times as wide", format!("{widen:.1}").trim_end_matches(".0")),
        _ => format!("{} times as wide", factor(widen)),
    }
}

pub fn holding(metrics: &Metrics, coverage: &Coverage) -> String {
    // Whole percentages, unless they would hide a miss or the difference from the promise.
    let is_plain = (0.01..0.985).contains(&coverage.share) && (coverage.share - coverage.level).abs() > 0.03;
    let held = if is_plain { format!("{:.0}%", 100.0 * coverage.share) } else { Percent.show(coverage.share) };
    let what = if metrics.dimensions > 1 { "regions" } else { "intervals" };
    format!("The {} {what} hold {} of the time.", promised(coverage.level), held.replace("100.0%", "100%"))
}

pub fn extent(metrics: &Metrics) -> String {
    let rows = plural(metrics.n, "row");
    if metrics.effective_n < metrics.n as f64 / 2.0 && metrics.n >= 10 {
        format!("{rows}, worth about {}", plural(metrics.effective_n.round() as u64, "independent one"))
    } else {
        rows
    }
}

pub fn evidence(metrics: &Metrics, coverage: &Coverage) -> String {
    match metrics.scale.zip(metrics.scale_interval) {
        Some((scale, [low, high])) => format!(
            "Errors are {} times their stated size (95% interval {} to {}; {}).",
            factor(scale),
            factor(low),
            factor(high),
            extent(metrics)
        ),
        None => format!(
            "The true share is likely {} (95% interval; {}).",
            Percent.range(coverage.interval),
            extent(metrics)
        ),
    }
}

pub fn offset(series: &Series, metrics: &Metrics) -> String {
    if let Some(Misplaced { level, share, .. }) = metrics.clearly_misplaced() {
        return format!("The truth is below the {} quantile {} of the time.", promised(level), Percent.show(share));
    }
    match metrics.offset {
        Some(offset) if metrics.dimensions > 1 => {
            format!("Errors centre {} stated deviations from 0 on a typical axis.", factor(offset))
        }
        Some(offset) => {
            let side = if offset > 0.0 { "above" } else { "below" };
            let (what, beside) =
                if series.has_given_errors { ("The error", "0") } else { ("The truth", "the estimate") };
            format!("{what} typically lies {} stated deviations {side} {beside}.", factor(offset.abs()))
        }
        None => "The misses fall on one side.".to_owned(),
    }
}

impl Phrases<Metrics> for Series {
    fn verdict(&self, metrics: &Metrics) -> &'static str {
        metrics.verdict_words()
    }

    fn says_and_does(&self, metrics: &Metrics) -> String {
        let held = Percent.maybe(metrics.quoted().map(|coverage| coverage.share));
        format!("promises {} and holds {held} of the time", promised(metrics.level))
    }

    fn size_of_error(&self, metrics: &Metrics) -> String {
        let evidence = metrics.quoted().map_or(String::new(), |coverage| evidence(metrics, coverage));
        evidence.trim_end_matches('.').to_owned()
    }

    fn evidence(&self, metrics: &Metrics) -> String {
        if metrics.verdict == Verdict::OffCentre {
            return format!(": {}", offset(self, metrics).trim_end_matches('.').to_lowercase());
        }
        let widen = metrics.widen().filter(|&widen| widen > 0.0);
        let remedy = widen.map_or(String::new(), |widen| format!(", and should be about {}", as_wide(widen)));
        format!(": {}{remedy}", self.says_and_does(metrics))
    }

    /// A period of a time that is no date is named after its range, as in "500 to 599".
    fn start(&self, period: &str) -> String {
        match self.time_column.as_ref().filter(|_| !self.is_dated) {
            Some(column) => format!("{} = {}", name(column), period.split(" to ").next().unwrap_or(period)),
            None => period.to_owned(),
        }
    }
}
