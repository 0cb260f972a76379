//! The confidence audit in sentences.

use super::verdict::Verdict;
use crate::audit::confidence::{Confidence, Metrics, Series};
use crate::audit::finding::{Finding, Tone};
use crate::model::predictions::Reading;
use crate::words::Format::{Decimal, Percent, Points};
use crate::words::{count, join, name, plural};

/// The stated average beside what happened.
fn averages(metrics: &Metrics, reading: Reading, unit: &str) -> String {
    let (rows, stated, found) =
        (plural(metrics.n, unit), Percent.show(metrics.mean_confidence), Percent.show(metrics.accuracy));
    let happened = if reading == Reading::Event { "the event happened" } else { "it was right" };
    let gap = format!("{} points, 95% interval {}", Points.show(metrics.gap), Points.range(metrics.gap_interval));
    format!("Over {rows} it stated {stated} on average, and {happened} {found} of the time (gap {gap}).")
}

/// The classes that are flagged, and off by more than chance.
fn far_off(series: &Series) -> impl Iterator<Item = &Metrics> {
    series.classes.iter().filter(move |class| class.flagged && class.verdict.tone() == Tone::Problem)
}

/// The verdict on one series as a whole. `unit` is what a row is called.
pub fn overall(series: &Series, unit: &str) -> Finding {
    let (metrics, verdict) = (&series.overall, series.overall.verdict);
    let (ece, floor) = (Decimal.show(metrics.ece), Decimal.show(metrics.ece_floor.mean));
    let against_chance = match verdict {
        Verdict::TooFew => "so a real error could hide in the noise",
        _ if metrics.ece_floor.p_value > 0.05 => "so that figure is within chance",
        Verdict::Slight => "so the error is real, though below the level that flags",
        _ => "so chance does not explain it",
    };
    let text = format!(
        "{} Its calibration error (ECE) is {ece}, where a perfect model would show about {floor} by chance, {against_chance}.",
        averages(metrics, series.reading, unit)
    );
    match verdict {
        Verdict::Holds | Verdict::Slight if far_off(series).next().is_some() => Tone::Note.says(
            "overall",
            format!("{} overall, but some classes are far off.", verdict.words(series.reading)),
            text,
        ),
        _ => verdict.tone().says("overall", format!("{}.", verdict.words(series.reading)), text),
    }
}

pub fn classes(series: &Series) -> Option<Finding> {
    let mut sorted: Vec<&Metrics> = series.classes.iter().collect();
    sorted.sort_by(|a, b| b.ece.total_cmp(&a.ece));
    let (real, lucky): (Vec<&Metrics>, Vec<&Metrics>) =
        sorted.iter().filter(|class| class.flagged).partition(|class| class.verdict != Verdict::TooFew);
    let others = |wanted: fn(Verdict) -> bool| {
        sorted.iter().copied().filter(|class| !class.flagged && wanted(class.verdict)).collect::<Vec<_>>()
    };
    let (thin, off) =
        (others(|verdict| verdict == Verdict::TooFew).len(), others(|verdict| verdict.tone() == Tone::Problem));
    let described = |class: &&Metrics| {
        let words = class.verdict.words(series.reading).to_lowercase();
        format!(
            "{} ({words}: stated {}, actual {})",
            name(class.name.as_deref().unwrap_or_default()),
            Percent.show(class.mean_confidence),
            Percent.show(class.accuracy)
        )
    };
    let sentences = [
        (!real.is_empty()).then(|| format!("Off by more than chance: {}.", join(real.iter().map(described)))),
        (!lucky.is_empty()).then(|| {
            format!(
                "Flagged, but within chance: {}.",
                join(lucky.iter().map(|class| name(class.name.as_deref().unwrap_or_default())))
            )
        }),
        (!off.is_empty())
            .then(|| format!("Not flagged, yet off by more than chance: {}.", join(off.iter().map(described)))),
        (thin > 0).then(|| format!("{} too little data to tell.", plural(thin, "class has|classes have"))),
    ];
    let (flagged, total) = (real.len() + lucky.len(), plural(sorted.len(), "class|classes"));
    let tone = if real.len() + off.len() > 0 {
        Tone::Problem
    } else if flagged + thin > 0 {
        Tone::Unknown
    } else {
        Tone::Ok
    };
    let lead = if flagged == 0 {
        format!("Of {total}, none is flagged.")
    } else {
        format!("Of {total}, {} flagged.", plural(flagged, "is|are"))
    };
    (!sorted.is_empty())
        .then(|| tone.says("classes", lead, sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")))
}

/// A warning when so many rows were skipped that the rest may not stand for the file.
fn skipped(all: &[Series]) -> Option<Finding> {
    let lost = |series: &Series| {
        let whose = if all.len() > 1 { format!(" of {}", name(&series.name)) } else { String::new() };
        let total = series.rows_skipped.saturating_add(series.overall.n);
        format!("{} of the {}{whose}", count(series.rows_skipped), plural(total, "row"))
    };
    let lossy: Vec<String> = all.iter().filter(|series| series.rows_skipped > series.overall.n / 9).map(lost).collect();
    (!lossy.is_empty()).then(|| {
        let text = format!("{} could not be used. The figures describe only the rest; see the notices.", join(lossy));
        Tone::Unknown.says("rows_skipped", "Many rows were skipped.", text)
    })
}

pub fn all(result: &Confidence) -> Vec<Finding> {
    let findings = match &result.series[..] {
        [series] => of_one(series),
        several => of_several(several),
    };
    let mut findings: Vec<Finding> = findings.into_iter().flatten().collect();
    if let Some(warning) = skipped(&result.series) {
        findings.insert(findings.len().min(1), warning);
    }
    findings
}

fn of_one(series: &Series) -> [Option<Finding>; 4] {
    let ranking = series.overall.auroc.filter(|_| series.classes.is_empty() && series.overall.n >= 30).map(|auroc| {
        let text = format!("A hit got a higher number than a miss in {} of pairs (AUROC); a coin would manage 50%. Calibration alone does not show this.", Percent.show(auroc));
        Tone::Note.says("ranking", "Telling hits from misses.", text)
    });
    let reading =
        Tone::Note.says("reading", "Reading.", format!("Each number was taken as {}.", meaning(series.reading)));
    [Some(overall(series, "prediction")), classes(series), ranking, Some(reading)]
}

pub fn meaning(reading: Reading) -> &'static str {
    match reading {
        Reading::Event => "the chance that the outcome is 1 (the event reading)",
        Reading::Rank => "a rank, which promises an order and no probability",
        Reading::TopLabel => "the confidence that the chosen answer is right (the top-label reading)",
    }
}

fn of_several(all: &[Series]) -> [Option<Finding>; 4] {
    let with = |tones: &[Tone]| -> Vec<&Series> {
        all.iter().filter(|series| tones.contains(&series.overall.verdict.tone())).collect()
    };
    let group = |members: &[&Series], tone: Tone, lead: &str, after: &str| {
        let described = |series: &&Series| {
            let Metrics { ece, ece_floor, .. } = series.overall;
            let words = match series.overall.verdict {
                Verdict::TooFew => String::new(),
                verdict => verdict.words(series.reading).to_lowercase() + "; ",
            };
            format!(
                "{} ({words}calibration error {}, where chance gives {})",
                name(&series.name),
                Decimal.show(ece),
                Decimal.show(ece_floor.mean)
            )
        };
        (!members.is_empty()).then(|| {
            tone.says(
                "series",
                format!("{lead}: {} of {}.", members.len(), all.len()),
                format!("{}.{after}", join(members.iter().map(described))),
            )
        })
    };
    let close = with(&[Tone::Ok, Tone::Note]);
    let doubts = doubts(&close);
    [
        group(&with(&[Tone::Problem]), Tone::Problem, "Miscalibrated", ""),
        group(
            &with(&[Tone::Unknown]),
            Tone::Unknown,
            "Too little data to tell",
            " A real error could hide in that noise.",
        ),
        group(&close, if doubts.is_empty() { Tone::Ok } else { Tone::Note }, "Close to calibrated overall", &doubts),
        best(all),
    ]
}

/// Sentences on what a good overall verdict on these series leaves out.
fn doubts(close: &[&Series]) -> String {
    let slight = close.iter().filter(|series| series.overall.verdict == Verdict::Slight).count();
    let hidden = close.iter().flat_map(|&series| {
        let named =
            |class: &Metrics| format!("{} in {}", name(class.name.as_deref().unwrap_or_default()), name(&series.name));
        far_off(series).map(named)
    });
    let hidden = join(hidden);
    let sentences = [
        (slight > 0).then(|| format!(" For {slight} of these the error is real, though below the level that flags.")),
        (!hidden.is_empty()).then(|| format!(" But some classes are far off: {hidden}.")),
    ];
    sentences.into_iter().flatten().collect()
}

fn best(all: &[Series]) -> Option<Finding> {
    let best = all.iter().min_by(|a, b| a.overall.brier.total_cmp(&b.overall.brier))?;
    if all.iter().any(|series| series.reading != best.reading) {
        let text =
            format!("Some were read as {}, and some as {}.", meaning(Reading::Event), meaning(Reading::TopLabel));
        return Some(Tone::Unknown.says("not_comparable", "These series cannot be ranked together.", text));
    }
    let Metrics { brier, brier_interval, n, .. } = best.overall;
    let caveat = if all.iter().all(|series| series.overall.n == n) { "" } else { " The series cover different rows." };
    let text = format!(
        "Its Brier score is {} ({}) over {}.{caveat} “Is one better than another?” below says whether that lead is real.",
        Decimal.show(brier),
        Decimal.named_range(brier_interval),
        plural(n, "row")
    );
    Some(Tone::Note.says("best_series", format!("{} has the best score.", name(&best.name)), text))
}
