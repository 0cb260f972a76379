//! `credence check`: a report's findings as plain text, and its status as the exit status.

use super::output::{Destination, is_html};
use super::request::Request;
use crate::audit::finding::Tone;
use crate::error::{Error, Result};
use crate::options::catalogue::{AGAINST, MARGIN};
use crate::present::html::{answer::changed_status, page, printable};
use crate::report::Report;
use crate::words::{join, plural};
use std::process::ExitCode;

const PROBLEM: u8 = 4;
const UNKNOWN: u8 = 5;
/// The most notices, and the most files' readings, that are printed.
const LISTED: usize = 10;

pub fn run(request: &Request, allow_unknown: bool) -> Result<ExitCode> {
    let destination = Destination::prepare(request.output.as_deref())?;
    let inputs = destination.apart_from(request.inputs()?)?;
    let mut report = request.open(&inputs)?;
    let status = report.status().ok_or_else(|| {
        Error::input("the covariance audit only describes, so it has no status to check")
            .remedy("Use credence analyze or credence report.")
    })?;
    refuse_unused(request, &report)?;
    request.warn_of_unused(&[&report]);
    request.sign(&mut report);
    let text = in_words(&report, status, allow_unknown);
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
        Tone::Unknown if !allow_unknown => UNKNOWN,
        _ => 0,
    }))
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
fn in_words(report: &Report, status: Tone, allow_unknown: bool) -> String {
    let mut lines = vec![match join(report.sources.iter().map(|source| source.name.clone())) {
        subject if subject.is_empty() => report.audit().label().to_owned(),
        subject => format!("{}: {subject}", report.audit().label()),
    }];
    lines.extend(report.review.filled().into_iter().map(|(field, text)| format!("{}: {text}", field.label)));
    lines.extend(changed_status(report));
    lines.push(String::new());
    lines.extend(report.findings.iter().map(|finding| labelled(finding.tone.code(), &finding.text)));
    lines.extend(first_few("notice", report.notices.iter().map(|notice| notice.message.clone()).collect()));
    let readings = report.read_as.iter().filter(|file| !file.sentence.is_empty());
    lines.extend(first_few("read", readings.map(|file| format!("{}: {}", file.source, file.sentence)).collect()));
    lines.push(String::new());
    if report.saved.is_some() {
        lines.push("This is a saved report. It was not verified against its sources.".to_owned());
    }
    let allowed = if status == Tone::Unknown && allow_unknown { ", which --allow-unknown lets pass" } else { "" };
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
