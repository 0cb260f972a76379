//! The confidence audit, presented.

mod charts;
mod comparison;
mod handover;
mod recalibration;

use super::document::{Block, Cell, Document, Explorer, Fact, Section, Table, Tone};
use super::format::Format::{Decimal, Percent, Points};
use super::format::{count_cell, join, name, plural};
use crate::audit::confidence::{CHARTED_CLASSES, Confidence, Metrics, Series};
use crate::audit::confidence::{findings, verdict};
use crate::model::predictions::Reading;
use crate::report::Report;

/// How many series get a diagram of their own in the overview.
const CHARTED_SERIES: usize = 12;
const LESSON: &str = "Points below the diagonal were stated too high, and points above it too low.";

pub fn present<'a>(result: &'a Confidence, report: &'a Report) -> Document<'a> {
    let mut sections = match &result.series[..] {
        [] => Vec::new(),
        [series] => vec![Section { id: "calibration", title: "Calibration", blocks: detail(series) }],
        all => vec![
            Section { id: "calibration", title: "Calibration", blocks: overview(all) },
            Section {
                id: "detail",
                title: "One series in detail",
                blocks: Explorer::menu("Series", names(all), 2, move |index| detail(&all[index])),
            },
        ],
    };
    if report.pending {
        sections.push(Section {
            id: "deciding",
            title: "Deciding",
            blocks: vec![Block::text("Working out comparisons, recalibration and thresholds…")],
        });
    } else {
        sections.extend(deciding(result));
    }
    sections.push(Section { id: "method", title: "Method and limits", blocks: vec![Block::terms(METHOD)] });
    Document { findings: report.findings.clone(), sections }
}

/// The three questions that follow the diagnosis.
fn deciding(result: &Confidence) -> Vec<Section<'_>> {
    let all = &result.series;
    let each =
        |view: fn(&Series) -> Vec<Block<'_>>| Explorer::menu("Series", names(all), 2, move |index| view(&all[index]));
    let mut sections = Vec::new();
    if !result.comparisons.is_empty() {
        sections.push(Section {
            id: "comparison",
            title: "Is one better than another?",
            blocks: comparison::blocks(result),
        });
    }
    sections.push(Section { id: "recalibration", title: "Can it be fixed?", blocks: each(recalibration::blocks) });
    if all.iter().any(|series| series.coverage.is_some()) {
        sections.push(Section {
            id: "handover",
            title: "Where should a person take over?",
            blocks: each(handover::blocks),
        });
    }
    sections
}

fn names(all: &[Series]) -> Vec<String> {
    all.iter().map(|series| series.name.clone()).collect()
}

fn overview(all: &[Series]) -> Vec<Block<'_>> {
    let mut largest: Vec<&Series> = all.iter().collect();
    largest.sort_by_key(|series| std::cmp::Reverse(series.overall.n));
    let sets = largest.iter().map(|series| (series.name.clone(), &series.overall.bins[..])).collect();
    let description = if all.len() > super::chart::INKS {
        format!("The six series with the most rows. {LESSON}")
    } else {
        LESSON.to_owned()
    };
    let own = largest
        .iter()
        .take(CHARTED_SERIES)
        .map(|series| charts::reliability(&series.name, &series.overall, series.reading, ""));
    let mut blocks = vec![Block::Grid(vec![
        charts::overlay("Reliability diagram", &description, sets, all[0].reading),
        charts::gaps("Gap by series", largest.iter().map(|series| (series.name.as_str(), &series.overall)).collect()),
    ])];
    blocks.extend(tables(
        "Series",
        all.iter().map(|series| (series.name.as_str(), &series.overall, series.reading)).collect(),
    ));
    if all.iter().all(|series| series.reading == all[0].reading) {
        blocks.push(Block::text(format!("Each number was taken as {}.", findings::meaning(all[0].reading))));
    } else {
        let events = all.iter().filter(|series| series.reading == Reading::Event).map(|series| name(&series.name));
        blocks.push(Block::Note(format!(
            "The event reading was taken for {}, and the top-label reading for the rest. Their scores do not compare.",
            join(events)
        )));
    }
    blocks.push(Block::Grid(own.collect()));
    blocks
}

/// One series: its diagram, its figures and its classes.
pub fn detail(series: &Series) -> Vec<Block<'_>> {
    let diagram = charts::reliability("Reliability diagram", &series.overall, series.reading, LESSON);
    let mut blocks = vec![Block::Grid(vec![diagram, Block::Facts(facts(series))])];
    if series.classes.is_empty() {
        blocks.extend(tables("Series", vec![(&series.name, &series.overall, series.reading)]));
        return blocks;
    }
    let mut largest: Vec<(&str, &Metrics)> =
        series.classes.iter().map(|class| (class.name.as_deref().unwrap_or_default(), class)).collect();
    largest.sort_by_key(|(_, class)| std::cmp::Reverse(class.n));
    let multiples = largest.iter().take(CHARTED_CLASSES).map(|&(name, class)| {
        charts::reliability(name, class, series.reading, &format!("{}.", class.verdict.words(series.reading)))
    });
    blocks.push(Block::Heading("By class".to_owned()));
    blocks.extend(
        (largest.len() > CHARTED_CLASSES)
            .then(|| Block::text(format!("The {CHARTED_CLASSES} largest classes are drawn. The tables hold all."))),
    );
    blocks.push(Block::Grid([charts::gaps("Gap by class", largest.clone())].into_iter().chain(multiples).collect()));
    let rows = [("(all classes)", &series.overall)].into_iter().chain(largest);
    blocks.extend(tables("Class", rows.map(|(name, metrics)| (name, metrics, series.reading)).collect()));
    blocks
}

fn facts(series: &Series) -> Vec<Fact> {
    let metrics = &series.overall;
    let floor = format!(
        "Chance alone gives {}, and rarely over {}",
        Decimal.show(metrics.ece_floor.mean),
        Decimal.show(metrics.ece_floor.p95)
    );
    let actual = format!(
        "Actual {} ({}) over {}",
        Percent.show(metrics.accuracy),
        Percent.range(metrics.accuracy_interval),
        plural(metrics.n, "row")
    );
    let mut facts = vec![
        Fact::new("Stated on average", Percent.show(metrics.mean_confidence), actual),
        Fact::new("Gap", Points.show(metrics.gap), Points.named_range(metrics.gap_interval)),
        Fact::new("ECE", Decimal.show(metrics.ece), floor),
        Fact::new("Brier", Decimal.show(metrics.brier), Decimal.named_range(metrics.brier_interval)),
        Fact::new(
            "AUROC",
            Decimal.maybe(metrics.auroc),
            if metrics.auroc.is_some() { "" } else { "Undefined: every outcome is the same" },
        ),
        Fact::new(
            "Log loss",
            Decimal.maybe(metrics.log_loss),
            if metrics.log_loss.is_some() { "" } else { "Infinite: it was certain of something, and wrong" },
        ),
    ];
    facts.extend(series.multiclass_brier.map(|score| Fact::new("Multiclass Brier", Decimal.show(score), "")));
    facts
}

type Row<'a> = (&'a str, &'a Metrics, Reading);

fn tables<'a>(first: &'static str, rows: Vec<Row<'a>>) -> Vec<Block<'a>> {
    let calibration = move |&(name, metrics, reading): &Row<'_>| {
        let flag = match metrics.flagged {
            true if metrics.verdict == verdict::Verdict::TooFew => Tone::Unknown.mark("Yes, within chance"),
            true => Tone::Problem.mark("Yes"),
            false => Cell::text("No"),
        };
        let shares = [
            Percent.cell(metrics.mean_confidence),
            Percent.cell(metrics.accuracy),
            Points.cell(metrics.gap),
            Points.interval(metrics.gap_interval),
        ];
        let errors = [metrics.ece, metrics.ece_floor.mean, metrics.ece_floor.p_value].map(|value| Decimal.cell(value));
        [Cell::text(name), metrics.verdict.tone().mark(metrics.verdict.words(reading)), count_cell(metrics.n)]
            .into_iter()
            .chain(shares)
            .chain(errors)
            .chain([flag])
            .collect()
    };
    let scores = |&(name, metrics, _): &Row<'_>| {
        let rest = [
            Some(metrics.corp.mcb),
            Some(metrics.corp.dsc),
            Some(metrics.corp.unc),
            Some(metrics.smooth_ece),
            Some(metrics.mce),
            metrics.log_loss,
            metrics.auroc,
        ];
        [Cell::text(name), Decimal.cell(metrics.brier), Decimal.interval(metrics.brier_interval)]
            .into_iter()
            .chain(rest.map(|value| Decimal.cell(value)))
            .collect()
    };
    let undefined = rows.iter().any(|(_, metrics, _)| metrics.log_loss.is_none() || metrics.auroc.is_none());
    let by = first.to_lowercase();
    let mut blocks = vec![
        Block::Table(Table::of(
            format!("Calibration by {by}"),
            &[first, "Verdict", "Rows", "Stated", "Actual", "Gap", "95% interval", "ECE", "Floor", "Floor p", "Flag"],
            rows.clone(),
            calibration,
        )),
        Block::Table(Table::of(
            format!("Scores by {by}"),
            &[first, "Brier", "95% interval", "MCB", "DSC", "UNC", "Smooth ECE", "MCE", "Log loss", "AUROC"],
            rows,
            scores,
        )),
    ];
    blocks.extend(undefined.then(|| {
        Block::text(
            "A dash: log loss is infinite after a certain miss, and AUROC is undefined when every outcome is the same.",
        )
    }));
    blocks
}

pub const METHOD: &[(&str, &str)] = &[
    (
        "Verdicts",
        "A result is off when its ECE is larger than chance gives (p ≤ 0.05) or its gap's interval excludes 0. It holds up when it is not off and the data could have shown an error as large as the flagging thresholds. Otherwise there is too little data to tell.",
    ),
    (
        "The floor",
        "ECE is never 0 on a finite sample, so it has no interval. It stands beside the ECE of a perfectly calibrated model on the same confidences, from 1,999 seeded draws.",
    ),
    (
        "Intervals",
        "Bins have Wilson intervals. The gap and the Brier score have t intervals, widened a little so that a small, uniform sample cannot look certain.",
    ),
    (
        "The curve",
        "The CORP curve is the best non-decreasing fit of outcome on confidence (Dimitriadis, Gneiting and Jordan, 2021). Smooth ECE follows Błasiok and Nakkiran (2023).",
    ),
    (
        "Limits",
        "Rows are taken to be independent and their outcomes to be labelled correctly. Each class is tested alone, so about one calibrated class in twenty will look off. Calibration on these rows says nothing of other kinds of input.",
    ),
];
