//! `credence check`: a report's findings as plain text, and its status as the exit status.

use super::input::Input;
use super::output::{Destination, is_html};
use super::request::{Request, unchanged};
use crate::audit::finding::{self, Tone};
use crate::error::{Error, Result};
use crate::import::source::Source;
use crate::options::catalogue::{AGAINST, MARGIN};
use crate::present::csv;
use crate::present::html::{answer::unsaid_notices, page, printable};
use crate::reading::detect::detect_each;
use crate::reading::log::Log;
use crate::report::{Analysis, Report};
use crate::words::{join, plural};
use std::path::Path;
use std::process::ExitCode;

const PROBLEM: u8 = 4;
const UNKNOWN: u8 = 5;
/// The most notices, and the most files' readings, that are printed.
const LISTED: usize = 10;

/// `changes` is where to write the questions that became wrong or right.
pub fn run(request: &Request, allow_unknown: bool, changes: Option<&Path>) -> Result<ExitCode> {
    let destination = Destination::prepare(request.output.as_deref())?;
    let inputs = destination.apart_from(request.inputs()?)?;
    let changes = changes.map(|path| Destination::prepare(Some(path))).transpose()?;
    let inputs = match &changes {
        Some(changes) => changes.apart_from(inputs)?,
        None => inputs,
    };
    let mut report = request.open(&inputs)?;
    let status = report.status().map(|_| finding::status(report.judged())).ok_or_else(|| {
        Error::input("the covariance audit only describes, so it has no status to check")
            .remedy("Use credence analyze or credence report.")
    })?;
    refuse_unused(request, &report)?;
    request.warn_of_unused(&[&report]);
    request.sign(&mut report);
    let passes = status == Tone::Unknown && allow_unknown && !finding::awaits_decision(report.judged());
    let text = in_words(&report, status, passes);
    if let Some(changes) = changes {
        changes.write(&changed_answers(&inputs, &report)?)?;
    }
    if let Some(path) = &request.output {
        destination.write(&if is_html(path) { page::report(&report) } else { report.to_json() })?;
    }
    if request.output.is_some() && matches!(destination, Destination::StandardOutput) {
        eprint!("{text}");
    } else {
        Destination::StandardOutput.write(&text)?;
    }
    Ok(ExitCode::from(match status {
        Tone::Problem => PROBLEM,
        Tone::Unknown if !passes => UNKNOWN,
        _ => 0,
    }))
}

/// The questions that became wrong or right, as CSV. No report holds them, so the sources are read again.
fn changed_answers(inputs: &[Input], report: &Report) -> Result<String> {
    if report.saved.is_some() {
        return Err(
            Error::usage("--changes lists rows, and a saved report has none").remedy("Check its sources instead.")
        );
    }
    let (sources, options): (Vec<&dyn Source>, _) =
        (inputs.iter().map(|input| input as _).collect(), report.recorded_options()?);
    unchanged(inputs, || {
        let analysis = Analysis::read(detect_each(&sources, &options)?, &options, &mut Log::default(), &mut None)?;
        let (columns, rows) = analysis.changes(&sources, &options, None, 0..usize::MAX)?.0.with_places(&sources);
        Ok(csv::of_texts(&columns, &rows))
    })
}

/// Nobody reads the warnings of a step that passes, so the gate refuses to answer another question than was asked.
fn refuse_unused(request: &Request, report: &Report) -> Result<()> {
    let is_saved = report.saved.is_some();
    for spec in request.typed.iter().filter(|spec| is_saved || [AGAINST.key, MARGIN.key].contains(&spec.key)) {
        if let Some(why) = request.why_unused(spec, report) {
            let remedy = if is_saved { "Check its sources instead, or leave the option out." } else { "Leave it out." };
            return Err(Error::usage(format!("--{} can have no effect {why}", spec.flag())).remedy(remedy));
        }
    }
    Ok(())
}

/// Each line opens with words of ours, so that a name from a file cannot pass for a line of its own.
fn in_words(report: &Report, status: Tone, is_let_pass: bool) -> String {
    let mut lines = vec![match join(report.sources.iter().map(|source| source.name.clone())) {
        subject if subject.is_empty() => report.audit().label().to_owned(),
        subject => format!("{}: {subject}", report.audit().label()),
    }];
    lines.extend(report.review.filled().into_iter().map(|(field, text)| format!("{}: {text}", field.label)));
    let recorded = report.status().filter(|&recorded| recorded != status);
    lines.extend(recorded.map(|recorded| {
        format!("It was saved with the status “{}”. Its figures lead to these findings today.", recorded.code())
    }));
    lines.push(String::new());
    for finding in report.judged() {
        lines.push(labelled(finding.tone.code(), &finding.text));
        lines.extend(
            finding
                .answers
                .iter()
                .map(|answer| labelled("decide", &format!("{}: {}", answer.label, answer.as_flags()))),
        );
    }
    lines.extend(first_few("notice", unsaid_notices(report).map(|notice| notice.message.clone()).collect()));
    let readings = report.read_as.iter().filter(|file| !file.sentence.is_empty());
    lines.extend(first_few("read", readings.map(|file| format!("{}: {}", file.source, file.sentence)).collect()));
    lines.push(String::new());
    if report.saved.is_some() {
        lines.push("This is a saved report. It was not verified against its sources.".to_owned());
    }
    let allowed = match finding::awaits_decision(report.judged()) {
        true => ", until you decide",
        false if is_let_pass => ", which --allow-unknown lets pass",
        false => "",
    };
    lines.push(format!("Status: {}{allowed}", status.code()));
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn labelled(label: &str, text: &str) -> String {
    format!("{label:8} {text}")
}

fn first_few(label: &str, mut texts: Vec<String>) -> Vec<String> {
    if texts.len() > LISTED + 1 {
        let rest = texts.split_off(LISTED).len();
        texts.push(format!("The report has {}.", plural(rest, "more|more")));
    }
    texts.iter().map(|text| labelled(label, text)).collect()
}
