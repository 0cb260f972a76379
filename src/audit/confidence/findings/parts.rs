//! Where a series fails: in which classes, slices, groups, choices and periods.

use super::words::{conditions, described, extent, says_and_does};
use crate::audit::confidence::result::{Metrics, Series, Slice, Verdict};
use crate::audit::confidence::verdict::RISK;
use crate::audit::finding::{Finding, Tone};
use crate::model::predictions::Reading;
use crate::words::Format::Points;
use crate::words::{count, join, name, plural};

/// What the parts of one kind amount to. `noun` is for [`plural`], and `code` names the kind.
fn of_kind(mut parts: Vec<&Metrics>, reading: Reading, noun: &str, code: &str) -> Option<Finding> {
    parts.sort_by(|a, b| (b.ece - b.ece_floor.mean).total_cmp(&(a.ece - a.ece_floor.mean)));
    let with = |tone: Tone| parts.iter().copied().filter(|part| part.verdict.tone() == tone).collect::<Vec<_>>();
    let (off, thin, total) = (with(Tone::Problem), with(Tone::Unknown).len(), plural(parts.len(), noun));
    let thin = match thin {
        0 => String::new(),
        thin => format!("{} too little data to judge alone.", plural(thin, "has|have")),
    };
    let finding = if let [worst, rest @ ..] = &off[..] {
        let lead = match rest.len() {
            0 => format!("Off in 1 of {total}: {}.", name(worst.label())),
            more => format!("Off in {} of {total}, most in {}.", count(more + 1), name(worst.label())),
        };
        let listed = join(off.iter().map(|part| described(part.label(), part, reading)));
        Tone::Problem.says(&format!("{code}_off"), lead, format!("{listed}. {thin}"))
    } else {
        let detail = if thin.is_empty() { "In each, an error large enough to matter would have shown." } else { &thin };
        Tone::Note.says(&format!("no_{code}_off"), format!("Of {total}, none is shown to be far off."), detail)
    };
    (!parts.is_empty()).then_some(finding)
}

pub fn classes(series: &Series) -> Option<Finding> {
    let finding = if series.classes_by_outcome {
        let detail = "Any forecaster looks miscalibrated on rows that were picked by their outcome. To judge one label, set its own probability against the rest: give a probability for every choice, or name its column with --confidence.";
        Tone::Note.says("classes_by_outcome", "The classes follow the true label, so they get no verdict.", detail)
    } else {
        of_kind(series.classes.iter().collect(), series.reading, "class|classes", "class")?
    };
    Some(finding.shown_in("classes"))
}

pub fn groups(series: &Series) -> Option<Finding> {
    let groups = series.groups.iter().flat_map(|grouping| &grouping.rows).map(|group| &group.metrics);
    Some(of_kind(groups.collect(), series.reading, "group", "group")?.shown_in("groups"))
}

pub fn choices(series: &Series) -> Option<Finding> {
    Some(of_kind(series.choices.iter().collect(), Reading::Event, "choice", "choice")?.shown_in("choices"))
}

pub fn slices(series: &Series) -> Option<Finding> {
    let matters = |slice: &&Slice<Metrics>| slice.metrics.verdict.tone() == Tone::Problem;
    let slice = series.slices.iter().find(matters).or(series.slices.first())?;
    let metrics = &slice.metrics;
    let lead = format!("Where {}, it {}.", conditions(slice), says_and_does(metrics, series.reading));
    let size = match metrics.verdict {
        Verdict::Slight => "more than chance, but too little to matter at the thresholds set",
        _ => "more than chance, allowing for the search",
    };
    let gap = format!(
        "The gap in these {} is {} points ({}): {size}.",
        extent(metrics.n, metrics.clusters, "row"),
        Points.show(metrics.gap),
        Points.named_range(metrics.gap_interval)
    );
    let others = match series.slices.len() - 1 {
        0 => String::new(),
        more => format!(" {} off too.", plural(more, "other slice is|other slices are")),
    };
    let unasked = if slice.named {
        ""
    } else {
        " If these columns were known before the outcome, name them as attributes to make this count."
    };
    let tone = if slice.named && matters(&slice) { Tone::Problem } else { Tone::Note };
    Some(tone.says("slice_off", lead, format!("{gap}{others}{unasked}")).shown_in("slices"))
}

pub fn drift(series: &Series) -> Option<Finding> {
    let is_off = |metrics: &Metrics| metrics.verdict.tone() == Tone::Problem;
    let periods = of_kind(series.periods.iter().collect(), series.reading, "period", "period")?;
    let Some(drift) = &series.drift else { return Some(periods.shown_in("time")) };
    let (before, since, when) = (&drift.before, &drift.since, drift.since.label());
    let both = format!(
        "Before, it {}. Since then, it {}.",
        says_and_does(before, series.reading),
        says_and_does(since, series.reading)
    );
    // A half is also off when just one of its periods is, so the claim needs most of them to lean its way.
    let later = series.periods.iter().position(|period| period.name == since.name).unwrap_or(0);
    let throughout = |half: &Metrics, periods: &[Metrics]| {
        let leaning = periods.iter().filter(|period| period.gap / half.gap > 1.0 / 3.0).count();
        is_off(half) && leaning * 4 >= periods.len() * 3
    };
    let (early, late) = (throughout(before, &series.periods[..later]), throughout(since, &series.periods[later..]));
    let off = |half: &Metrics| half.verdict_words(series.reading);
    let finding = match (drift.p_value <= RISK, early, late) {
        (true, false, true) => Tone::Problem.says("drift", format!("{} since {when}.", off(since)), both),
        (true, true, false) => Tone::Problem.says("off_before", format!("{} before {when}.", off(before)), both),
        (true, true, true) => {
            Tone::Problem.says("drift", format!("Off from the start, with a change at {when}."), both)
        }
        (false, true, true) => Tone::Problem.says(
            "off_throughout",
            format!("Off from the start, in {}.", before.label()),
            "No change over time is shown.",
        ),
        _ if periods.tone == Tone::Problem => periods,
        _ if is_off(before) || is_off(since) => {
            let lead = if is_off(since) {
                format!("Off in the rows from {when} on.")
            } else {
                format!("Off in the rows before {when}.")
            };
            Tone::Problem.says("period_off", lead, both)
        }
        (true, ..) => Tone::Note.says(
            "gap_changes",
            format!("The gap changes at {when}."),
            format!("{both} Neither part is shown to be far off."),
        ),
        (false, ..) => Tone::Note.says("no_drift", "No change over time is shown.", periods.text),
    };
    Some(finding.shown_in("time"))
}
