//! The verdict on each series as a whole.

use super::words::{extent, worst_bin};
use crate::audit::breakdown::Measurement;
use crate::audit::breakdown::findings::Phrases;
use crate::audit::confidence::result::{Series, Verdict};
use crate::audit::finding::{Finding, Tone};
use crate::words::Format::Points;
use crate::words::join;

const SECTION: &str = "calibration";

fn code(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::TooHigh => "too_high",
        Verdict::TooLow => "too_low",
        Verdict::Uneven => "uneven",
        Verdict::Slight => "slight",
        Verdict::Holds => "holds",
        Verdict::TooFew | Verdict::Withheld => "too_few",
    }
}

/// Whether some part of it has a problem that the whole may hide.
fn fails_somewhere(series: &Series) -> bool {
    series.classes.iter().chain(&series.choices).any(Measurement::has_problem) || series.breakdown.has_problem()
}

/// `unit` is what a row is called.
pub fn overall(series: &Series, unit: &str) -> Finding {
    let (metrics, verdict) = (&series.overall, series.overall.verdict);
    let points = |share: f64| Points.show(share).replace('+', "");
    let (error, floor) = (points(metrics.ece), points(metrics.ece_floor.mean));
    let gap = format!("The gap is {} points ({}).", Points.show(metrics.gap), Points.named_range(metrics.gap_interval));
    let evidence = match verdict {
        Verdict::Uneven => format!(
            "It is furthest off {}. Its levels are off by {error} points on average, where chance gives {floor}.",
            worst_bin(metrics)
        ),
        Verdict::TooHigh | Verdict::TooLow => format!("{gap} Chance does not explain that."),
        Verdict::Slight => format!(
            "Its levels are off by {error} points on average: more than chance, but too little to matter at the thresholds set."
        ),
        Verdict::Holds => format!("{gap} An error large enough to matter would have shown."),
        Verdict::TooFew | Verdict::Withheld => {
            format!("{gap} An error large enough to matter is neither shown nor ruled out.")
        }
    };
    let detail = format!(
        "Over {}, it {}. {evidence}",
        extent(metrics.n, metrics.clusters, unit),
        series.reading.says_and_does(metrics)
    );
    let caveat =
        if verdict.tone() == Tone::Ok && fails_somewhere(series) { " on average, but not everywhere" } else { "" };
    verdict
        .tone()
        .says(code(verdict), format!("{}{caveat}.", metrics.verdict_words(series.reading)), detail)
        .shown_in(SECTION)
}

/// One finding for each tone that some of the series have.
pub fn of_several(all: &[Series]) -> Vec<Finding> {
    let mut sorted: Vec<&Series> = all.iter().collect();
    sorted.sort_by(|a, b| b.overall.ece.total_cmp(&a.overall.ece));
    let with = |(tone, lead, after): (Tone, &str, &str)| {
        let members: Vec<&&Series> = sorted.iter().filter(|series| series.overall.verdict.tone() == tone).collect();
        let listed = join(members.iter().map(|series| series.reading.described(&series.name, &series.overall)));
        let caveat = if tone == Tone::Ok && members.iter().any(|series| fails_somewhere(series)) {
            " on average, but not everywhere"
        } else {
            ""
        };
        let lead = format!("{lead}{caveat}: {} of {}.", members.len(), all.len());
        Some(tone.says(code(members.first()?.overall.verdict), lead, format!("{listed}. {after}")).shown_in(SECTION))
    };
    let kinds = [
        (Tone::Problem, "Miscalibrated", ""),
        (Tone::Unknown, "Too little data to tell", "An error large enough to matter is neither shown nor ruled out."),
        (Tone::Ok, "Close to calibrated", ""),
    ];
    kinds.into_iter().filter_map(with).collect()
}
