//! What a set of metrics amounts to, once chance is allowed for, and the findings that say so.

use crate::audit::confidence::{Confidence, Metrics, Series};
use crate::import::predictions::Reading;
use crate::options::catalogue;
use crate::present::document::{Cell, Finding, Tone};
use crate::present::format::Format::{Decimal, Percent, Points};
use crate::present::format::{count, join, name, plural};
use crate::report::Report;

/// The size of error that matters, from the report's thresholds.
#[derive(Clone, Copy)]
pub struct Judge {
    ece: f64,
    gap: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    TooHigh,
    TooLow,
    /// Off in both directions.
    Uneven,
    /// More than chance, but less than the thresholds.
    Slight,
    TooFew,
    Holds,
}

impl Judge {
    pub fn of(report: &Report) -> Self {
        Self { ece: report.setting(&catalogue::ECE_THRESHOLD), gap: report.setting(&catalogue::GAP_THRESHOLD) }
    }

    pub fn verdict(self, metrics: &Metrics) -> Verdict {
        let [low, high] = metrics.gap_interval;
        let large = metrics.flagged || metrics.ece >= self.ece || metrics.gap.abs() >= self.gap;
        let leans = low > 0.0 || high < 0.0;
        let precise = metrics.ece_floor.p95 < self.ece && low.abs().max(high.abs()) < self.gap;
        match metrics.ece_floor.p_value <= 0.05 || leans {
            true if precise && !large => Verdict::Slight,
            true if !leans && metrics.gap.abs() < 0.9 * metrics.ece => Verdict::Uneven,
            true if metrics.gap > 0.0 => Verdict::TooHigh,
            true => Verdict::TooLow,
            false if precise && !large => Verdict::Holds,
            false => Verdict::TooFew,
        }
    }

    pub fn cell(self, metrics: &Metrics, reading: Reading) -> Cell {
        let verdict = self.verdict(metrics);
        verdict.tone().mark(verdict.words(reading))
    }
}

impl Verdict {
    pub fn words(self, reading: Reading) -> &'static str {
        match (self, reading) {
            (Self::TooHigh, Reading::TopLabel) => "Overconfident",
            (Self::TooLow, Reading::TopLabel) => "Underconfident",
            (Self::TooHigh, Reading::Event) => "Forecasts too high",
            (Self::TooLow, Reading::Event) => "Forecasts too low",
            (Self::Uneven, _) => "Miscalibrated",
            (Self::Slight, _) => "Slightly off",
            (Self::TooFew, _) => "Too little data to tell",
            (Self::Holds, _) => "Holds up",
        }
    }

    fn tone(self) -> Tone {
        match self {
            Self::TooHigh | Self::TooLow | Self::Uneven => Tone::Problem,
            Self::Slight => Tone::Neutral,
            Self::TooFew => Tone::Unknown,
            Self::Holds => Tone::Good,
        }
    }
}

/// The stated average beside what happened.
fn averages(metrics: &Metrics, reading: Reading, unit: &str) -> String {
    let (rows, stated, found) =
        (plural(metrics.n, unit), Percent.show(metrics.mean_confidence), Percent.show(metrics.accuracy));
    let happened = if reading == Reading::Event { "the event happened" } else { "it was right" };
    let gap = format!("{} points, 95% interval {}", Points.show(metrics.gap), Points.range(metrics.gap_interval));
    format!("Over {rows} it stated {stated} on average, and {happened} {found} of the time (gap {gap}).")
}

/// The verdict on one series as a whole. `unit` is what a row is called.
pub fn overall(series: &Series, judge: Judge, unit: &str) -> Finding {
    let (metrics, verdict) = (&series.overall, judge.verdict(&series.overall));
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
    let hides = series.classes.iter().any(|class| class.flagged && judge.verdict(class).tone() == Tone::Problem);
    match verdict {
        Verdict::Holds | Verdict::Slight if hides => Tone::Neutral
            .says(format!("{} overall, but some classes are far off.", verdict.words(series.reading)), text),
        _ => verdict.tone().says(format!("{}.", verdict.words(series.reading)), text),
    }
}

pub fn classes(series: &Series, judge: Judge) -> Option<Finding> {
    let mut sorted: Vec<&Metrics> = series.classes.iter().collect();
    sorted.sort_by(|a, b| b.ece.total_cmp(&a.ece));
    let (real, lucky): (Vec<&Metrics>, Vec<&Metrics>) =
        sorted.iter().filter(|class| class.flagged).partition(|class| judge.verdict(class) != Verdict::TooFew);
    let others = |wanted: fn(Verdict) -> bool| {
        sorted.iter().copied().filter(|class| !class.flagged && wanted(judge.verdict(class))).collect::<Vec<_>>()
    };
    let (thin, off) =
        (others(|verdict| verdict == Verdict::TooFew).len(), others(|verdict| verdict.tone() == Tone::Problem));
    let described = |class: &&Metrics| {
        let words = judge.verdict(class).words(series.reading).to_lowercase();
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
        Tone::Good
    };
    let lead = if flagged == 0 {
        format!("Of {total}, none is flagged.")
    } else {
        format!("Of {total}, {} flagged.", plural(flagged, "is|are"))
    };
    (!sorted.is_empty()).then(|| tone.says(lead, sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")))
}

/// A warning when so many rows were skipped that the rest may not stand for the file.
fn skipped(series: &Series) -> Option<Finding> {
    let text = format!(
        "{} could not be used, against {} that could. The figures describe only the latter; see the notices.",
        plural(series.rows_skipped, "row"),
        count(series.overall.n)
    );
    (series.rows_skipped > series.overall.n / 9).then(|| Tone::Unknown.says("Many rows were skipped.", text))
}

pub fn findings(result: &Confidence, judge: Judge) -> Vec<Finding> {
    if let [series] = &result.series[..] {
        let ranking = series.overall.auroc.filter(|_| series.classes.is_empty() && series.overall.n >= 30).map(|auroc| {
            let text = format!("A hit got a higher number than a miss in {} of pairs (AUROC); a coin would manage 50%. Calibration alone does not show this.", Percent.show(auroc));
            Tone::Neutral.says("Telling hits from misses.", text)
        });
        let reading = if series.reading == Reading::Event {
            "the chance that the outcome is 1 (the event reading)"
        } else {
            "the confidence that the chosen answer is right (the top-label reading)"
        };
        let reading = Tone::Neutral.says("Reading.", format!("Each number was taken as {reading}."));
        return [
            Some(overall(series, judge, "prediction")),
            skipped(series),
            classes(series, judge),
            ranking,
            Some(reading),
        ]
        .into_iter()
        .flatten()
        .collect();
    }
    let group = |tones: &[Tone], tone: Tone, lead: &str, after: &str| {
        let members: Vec<&Series> =
            result.series.iter().filter(|series| tones.contains(&judge.verdict(&series.overall).tone())).collect();
        let described = |series: &&Series| {
            let Metrics { ece, ece_floor, .. } = series.overall;
            let words = judge.verdict(&series.overall).words(series.reading).to_lowercase();
            let words = if tone == Tone::Unknown { String::new() } else { format!("{words}; ") };
            format!(
                "{} ({words}calibration error {}, where chance gives {})",
                name(&series.name),
                Decimal.show(ece),
                Decimal.show(ece_floor.mean)
            )
        };
        (!members.is_empty()).then(|| {
            tone.says(
                format!("{lead}: {} of {}.", members.len(), result.series.len()),
                format!("{}{after}.", join(members.iter().map(described))),
            )
        })
    };
    let best = result.series.iter().min_by(|a, b| a.overall.brier.total_cmp(&b.overall.brier)).map(|best| {
        let same_size = result.series.iter().all(|series| series.overall.n == best.overall.n);
        let score = format!("{} (95% interval {}) over {}", Decimal.show(best.overall.brier), Decimal.range(best.overall.brier_interval), plural(best.overall.n, "row"));
        let caveat = if same_size { "" } else { " The series cover different rows." };
        Tone::Neutral.says(format!("{} has the smallest error overall.", name(&best.name)), format!("Its Brier score is {score}.{caveat} “Is one better than another?” below says whether that lead is real."))
    });
    let slight = result.series.iter().filter(|series| judge.verdict(&series.overall) == Verdict::Slight).count();
    let (close, real) = match slight {
        0 => (Tone::Good, String::new()),
        _ => (Tone::Neutral, format!(". For {slight} of these the error is real, though below the level that flags")),
    };
    let groups = [
        group(&[Tone::Problem], Tone::Problem, "Miscalibrated", ""),
        group(&[Tone::Unknown], Tone::Unknown, "Too little data to tell", ". A real error could hide in that noise"),
        group(&[Tone::Good, Tone::Neutral], close, "Close to calibrated overall", &real),
    ];
    groups.into_iter().chain([best]).flatten().collect()
}
