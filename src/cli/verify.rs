//! `credence verify`.

use super::input::Input;
use super::output::Destination;
use super::progress;
use super::request::unchanged;
use crate::error::{Error, Result};
use crate::import::source::Source;
use crate::options::Options;
use crate::present::html::{page, printable};
use crate::reading::detect::detect;
use crate::report::verify::{Reproduced, Verification, verify};
use crate::report::{Report, seal, sha256};
use std::process::ExitCode;

const NOT_REPRODUCED: u8 = 3;

pub fn run(inputs: &[Input], strict: bool) -> Result<ExitCode> {
    let verdict = unchanged(inputs, || verdict(inputs))?;
    let indented = |lines: &[String]| lines.iter().map(|line| format!("  {}\n", printable(line))).collect::<String>();
    let mut text = format!("{}\n{}", printable(&verdict.summary), indented(&verdict.details));
    let is_refused = strict && verdict.reproduced == Reproduced::InPart;
    if is_refused {
        text += "--strict takes only a report that this version reproduces whole.\n";
    }
    if is_refused || verdict.reproduced == Reproduced::No {
        eprint!("credence: {text}");
        return Ok(ExitCode::from(NOT_REPRODUCED));
    }
    if !verdict.review.is_empty() {
        text += "These are the reviewer's words, which no source can confirm:\n";
        text += &indented(&verdict.review);
    }
    Destination::StandardOutput.write(&text).map(|()| ExitCode::SUCCESS)
}

fn verdict(inputs: &[Input]) -> Result<Verification> {
    let Some((file, sources)) = inputs.split_first() else { return Err(Error::usage("no report was given")) };
    let saved = Report::reopen(file, &detect(file, &Options::default())?)?;
    let verdict = progress::watch(sources, |progress| {
        let hashes: Vec<String> = sources.iter().map(|source| sha256(source)).collect::<Result<_>>()?;
        let given: Vec<(&dyn Source, &str)> =
            sources.iter().zip(&hashes).map(|(source, hash)| (source as _, hash.as_str())).collect();
        verify(&saved, &given, progress)
    })?;
    seal::check(verdict, &saved, file, |shown| page::redrawn(&saved, shown))
}
