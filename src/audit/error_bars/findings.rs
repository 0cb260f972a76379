//! The error-bars audit in sentences.

use super::result::{Comparison, Coverage, ErrorBars, Metrics, Series, Verdict};
use crate::audit::breakdown::Measurement;
use crate::audit::breakdown::compare::leader;
use crate::audit::breakdown::findings::{self as breakdown, Phrases};
use crate::audit::finding::{Finding, Tone, many_skipped, pairing};
use crate::options::catalogue::ErrorBarsOptions;
use crate::stats::errors::{chi_square, share};
use crate::words::Format::{Measure, Percent};
use crate::words::{count, join, name, plural};

/// How many series get a finding of their own for each tone.
const NAMED: usize = 4;

pub fn findings(result: &ErrorBars, _: &ErrorBarsOptions) -> Vec<Finding> {
    let mut worst_first: Vec<&Series> = result.series.iter().collect();
    worst_first.sort_by(|a, b| b.overall.stake().total_cmp(&a.overall.stake()));
    let of = |series: &Series, finding: Finding| {
        if result.series.len() > 1 { finding.of_series(&series.name) } else { finding }
    };
    let mut findings: Vec<Finding> = all_hold(&result.series).into_iter().collect();
    for tone in [Tone::Problem, Tone::Unknown, Tone::Ok] {
        let own: Vec<&Series> = worst_first.iter().copied().filter(|one| one.overall.verdict.tone() == tone).collect();
        let (named, rest) = own.split_at(if own.len() > NAMED + 1 { NAMED } else { own.len() });
        findings.extend(named.iter().map(|series| of(series, overall(series))));
        findings.extend(others(rest));
    }
    for series in &worst_first {
        let axes_differ = series.axes.iter().any(|axis| axis.verdict != series.overall.verdict);
        let own = [
            breakdown::drift(&series.breakdown, *series),
            parts(series, &series.classes, "class|classes", "class_off").map(|finding| finding.shown_in("classes")),
            parts(series, &series.axes, "axis|axes", "axis_off")
                .filter(|_| axes_differ)
                .map(|finding| finding.shown_in("axes")),
            breakdown::slices(&series.breakdown, *series),
            breakdown::groups(&series.breakdown, *series),
            many_skipped(series.rows_skipped, series.rows_used),
            shape(&series.overall),
            unsigned(&series.overall),
        ];
        findings.extend(own.into_iter().flatten().map(|finding| of(series, finding)));
    }
    findings.extend(best(result));
    let share = |series: &Series| series.overall.effective_n / series.overall.n as f64;
    let most_alike = result.series.iter().min_by(|a, b| share(a).total_cmp(&share(b)));
    findings.extend(most_alike.and_then(|series| Some(of(series, memory(&series.overall)?))));
    if let Some(gate) = &result.gate { gate.lead(findings) } else { findings }
}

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

fn as_wide(widen: f64) -> String {
    match widen {
        1.9..=2.1 => "twice as wide".to_owned(),
        0.475..=0.525 => "half as wide".to_owned(),
        1.25..10.0 => format!("{} times as wide", format!("{widen:.1}").trim_end_matches(".0")),
        _ => format!("{} times as wide", factor(widen)),
    }
}

fn holding(metrics: &Metrics, coverage: &Coverage) -> String {
    // Whole percentages, unless they would hide a miss or the difference from the promise.
    let is_plain = (0.01..0.985).contains(&coverage.share) && (coverage.share - coverage.level).abs() > 0.03;
    let held = if is_plain { format!("{:.0}%", 100.0 * coverage.share) } else { Percent.show(coverage.share) };
    let what = if metrics.dimensions > 1 { "regions" } else { "intervals" };
    format!("The {} {what} hold {} of the time.", promised(coverage.level), held.replace("100.0%", "100%"))
}

fn extent(metrics: &Metrics) -> String {
    let rows = plural(metrics.n, "row");
    if metrics.effective_n < metrics.n as f64 / 2.0 && metrics.n >= 10 {
        format!("{rows}, worth about {}", plural(metrics.effective_n.round() as u64, "independent one"))
    } else {
        rows
    }
}

fn evidence(metrics: &Metrics, coverage: &Coverage) -> String {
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

fn offset(series: &Series, metrics: &Metrics) -> String {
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
        let widen = metrics.widen().filter(|&widen| widen > 0.0 && metrics.verdict != Verdict::OffCentre);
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

/// What is said after the lead.
fn detail(series: &Series, metrics: &Metrics) -> String {
    let Some(coverage) = metrics.quoted() else { return String::new() };
    let remedy = match (metrics.verdict, metrics.widen()) {
        (Verdict::TooNarrow, _) if metrics.scale.is_some() && coverage.share > coverage.level - 0.02 => {
            " But a few errors are far larger than they allow.".to_owned()
        }
        (Verdict::TooNarrow, None) => " Too many of them have no width.".to_owned(),
        (Verdict::TooNarrow | Verdict::TooWide, Some(widen)) if widen > 0.0 => {
            format!(" They should be about {}.", as_wide(widen))
        }
        (Verdict::OffCentre, _) => format!(" {}", offset(series, metrics)),
        (Verdict::Slight, _) if metrics.verdict_words().ends_with("centre") => format!(" {}", offset(series, metrics)),
        (Verdict::Slight, _) => " Their width is within a tenth of the right one.".to_owned(),
        (Verdict::Holds, _) if coverage.test.is_some_and(|test| test.at_most < coverage.share) => {
            " Many truths lie on a bound, and count as inside.".to_owned()
        }
        _ => String::new(),
    };
    format!("{}{remedy} {}", holding(metrics, coverage), evidence(metrics, coverage))
}

fn caveat(fails_somewhere: bool) -> &'static str {
    if fails_somewhere { " on average, but not everywhere" } else { "" }
}

fn overall(series: &Series) -> Finding {
    let metrics = &series.overall;
    let lead = match metrics.verdict {
        Verdict::OffCentre => "The estimates are off centre.".to_owned(),
        Verdict::Holds => format!("The error bars hold{}.", caveat(series.breakdown.has_problem())),
        Verdict::Slight if series.breakdown.has_problem() => format!("The error bars nearly hold{}.", caveat(true)),
        Verdict::TooFew => "Too little data to tell whether the error bars hold.".to_owned(),
        _ => format!("The error bars are {}.", metrics.verdict_words().to_lowercase()),
    };
    metrics.verdict.tone().says(metrics.verdict.code(), lead, detail(series, metrics)).shown_in("coverage")
}

/// The one sentence for a report of several series of which none is off or in doubt.
fn all_hold(all: &[Series]) -> Option<Finding> {
    let which = if all.len() == 2 { "both".to_owned() } else { format!("all {}", count(all.len())) };
    let slight = all.iter().any(|series| series.overall.verdict == Verdict::Slight);
    let caveat = caveat(all.iter().any(|series| series.breakdown.has_problem()));
    let lead = format!(
        "The error bars of {which} series hold{caveat}{}.",
        if slight && caveat.is_empty() { ", or nearly" } else { "" }
    );
    let detail = format!("They are {}.", join(all.iter().map(|series| name(&series.name))));
    (all.len() > 1 && all.iter().all(|series| series.overall.verdict.tone() == Tone::Ok))
        .then(|| Tone::Ok.says(if slight { "slight" } else { "holds" }, lead, detail).shown_in("coverage"))
}

/// One finding for further series whose verdicts have one tone.
fn others(rest: &[&Series]) -> Option<Finding> {
    let verdict = rest.first()?.overall.verdict;
    let more = plural(rest.len(), "more series|more series");
    let lead = match verdict.tone() {
        Tone::Problem => format!("The error bars of {more} are off."),
        Tone::Unknown => format!("Too little data to tell for {more}."),
        _ => format!("The error bars of {more} hold, or nearly."),
    };
    let names = join(rest.iter().map(|series| name(&series.name)));
    Some(verdict.tone().says(verdict.code(), lead, format!("They are {names}.")).shown_in("coverage"))
}

/// The classes or axes with a problem, or else those too thin to judge.
fn parts(series: &Series, all: &[Metrics], noun: &str, code: &str) -> Option<Finding> {
    let mut off: Vec<&Metrics> = all.iter().filter(|part| part.verdict.tone() == Tone::Problem).collect();
    off.sort_by(|a, b| b.stake().total_cmp(&a.stake()));
    let names = |parts: &[&Metrics]| join(parts.iter().map(|part| name(part.label())));
    let Some((worst, rest)) = off.split_first() else {
        let thin: Vec<&Metrics> = all.iter().filter(|part| part.verdict == Verdict::TooFew).collect();
        let lead = format!("Too little data to judge {} of {} alone.", count(thin.len()), plural(all.len(), noun));
        return (!thin.is_empty())
            .then(|| Tone::Note.says("parts_too_few", lead, format!("That is {}.", names(&thin))));
    };
    let what = if worst.verdict == Verdict::OffCentre { "estimates" } else { "error bars" };
    let lead = format!("For {} the {what} are {}.", name(worst.label()), worst.verdict_words().to_lowercase());
    let also = if rest.is_empty() { String::new() } else { format!(" They are also off for {}.", names(rest)) };
    Some(Tone::Problem.says(code, lead, detail(series, worst) + &also))
}

/// How often normal errors would fall inside error bars that need to be a tenth wider.
fn held_if_off(level: f64, dimensions: usize) -> f64 {
    chi_square::tails(chi_square::quantile(level, dimensions as f64) / 1.21, dimensions as f64)[0]
}

/// A level that misses its promise although the width is right on the whole.
fn shape(metrics: &Metrics) -> Option<Finding> {
    let is_clear = |coverage: &&Coverage| {
        let chance = share::at_most(coverage.share, coverage.level, metrics.effective_n);
        chance < 0.001 && coverage.share < held_if_off(coverage.level, metrics.dimensions)
    };
    let shortfall = |coverage: &Coverage| coverage.level - coverage.share;
    let worst = metrics.coverage.iter().filter(is_clear).max_by(|a, b| shortfall(a).total_cmp(&shortfall(b)))?;
    let tone = if shortfall(worst) >= 0.05 && worst.level >= 0.8 { Tone::Unknown } else { Tone::Note };
    let detail = format!(
        "{} The width is about right overall, and the errors have another shape than stated.",
        holding(metrics, worst)
    );
    let lead = "Not every level keeps its promise.";
    (metrics.verdict.tone() == Tone::Ok).then(|| tone.says("shape", lead, detail).shown_in("errors"))
}

fn memory(metrics: &Metrics) -> Option<Finding> {
    let cause = if metrics.clusters.is_some() {
        "Errors are alike within clusters or over time."
    } else {
        "Errors follow one another."
    };
    let detail = format!("There are {}. Intervals and verdicts allow for that.", extent(metrics));
    (metrics.n >= 30 && metrics.effective_n < metrics.n as f64 / 2.0)
        .then(|| Tone::Note.says("dependent_errors", cause, detail).shown_in("errors"))
}

fn unsigned(metrics: &Metrics) -> Option<Finding> {
    let detail = "They were taken as sizes, so a steady offset would show only as error bars that are too narrow.";
    metrics
        .offset_p_value
        .is_none()
        .then(|| Tone::Note.says("no_signs", "No error is below 0.", detail).shown_in("errors"))
}

/// For each subject, the series with the lowest score, which is called best only if it beats every other beyond chance.
fn best(result: &ErrorBars) -> Vec<Finding> {
    let mut subjects = std::collections::BTreeMap::<&str, Vec<&Series>>::new();
    result.series.iter().for_each(|series| subjects.entry(&series.subject).or_default().push(series));
    let ranked: Vec<_> = result.comparisons.iter().map(Comparison::ranked).collect();
    let of_field = |field: &Vec<&Series>| {
        let score = |series: &Series| series.overall.score().unwrap_or(f64::INFINITY);
        let (names, scores): (Vec<&str>, Vec<f64>) =
            field.iter().map(|series| (series.name.as_str(), score(series))).unzip();
        let best = field[leader(&names, &scores, &ranked)?];
        let pairs: Vec<_> =
            result.comparisons.iter().filter(|pair| pair.a == best.name || pair.b == best.name).collect();
        if pairs.len() + 1 < field.len() {
            let detail = "Their error bars have different forms or levels, so their scores do not compare.";
            return Some(Tone::Note.says("not_comparable", "These series cannot all be ranked together.", detail));
        }
        let wins = |pair: &Comparison| pair.ranked()[0] == best.name && pair.is_clear(pairs.len());
        let closest = pairs.iter().max_by(|a, b| (!wins(a)).cmp(&!wins(b)).then(a.p_value.total_cmp(&b.p_value)))?;
        let [better, worse] = closest.ranked().map(name);
        let [low, high] = closest.interval;
        let detail = format!(
            "The {} of {better} is lower than that of {worse} by {} ({}), {}.",
            best.score.words(),
            Measure.show(closest.difference.abs()),
            Measure.named_range(if closest.difference < 0.0 { [-high, -low] } else { [low, high] }),
            pairing(closest.n_paired)
        );
        let finding = if wins(closest) {
            Tone::Note.says("best", format!("{better} scores best."), detail)
        } else {
            Tone::Note.says("no_best", format!("Cannot tell whether {better} or {worse} scores better."), detail)
        };
        Some(finding.shown_in("comparison"))
    };
    subjects.values().filter(|field| field.len() > 1).take(NAMED).filter_map(of_field).collect()
}
