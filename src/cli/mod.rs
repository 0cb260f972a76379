//! The native command: arguments and files, and nothing else.

mod arguments;
mod input;
mod output;
mod site;

use crate::error::{Error, Fault, Result};
use crate::import::detect::{Content, detect};
use crate::import::source::Source;
use crate::options::{Audit, Options, catalogue};
use crate::present::html::{page, printable};
use crate::report::{Report, seal, sha256, verify::verify};
use clap::ArgMatches;
use input::Input;
use output::write;
use std::path::PathBuf;
use std::process::ExitCode;

/// Runs the `credence` command on this process's arguments.
pub fn run() -> ExitCode {
    let matches = arguments::command().get_matches();
    let Some((name, matches)) = matches.subcommand() else { return ExitCode::from(2) };
    execute(name, matches).unwrap_or_else(|error| {
        eprintln!("credence: {}", printable(&error.to_string()));
        ExitCode::from(if error.fault() == Fault::Usage { 2 } else { 1 })
    })
}

fn execute(name: &str, matches: &ArgMatches) -> Result<ExitCode> {
    let options = arguments::options(matches)?;
    let paths = matches.try_get_many::<PathBuf>(arguments::FILES).ok().flatten().into_iter().flatten();
    let inputs = Input::all(paths.map(PathBuf::as_path))?;
    let output = matches.try_get_one::<PathBuf>(arguments::OUTPUT).ok().flatten().map(PathBuf::as_path);
    output.map_or(Ok(()), |output| output::protect(&inputs, output))?;
    let text = match name {
        "verify" => return check(&inputs),
        "site" => return site::build(&inputs, &options, output.unwrap_or(".".as_ref())).map(|()| ExitCode::SUCCESS),
        "study" => Report::simulated(Audit::Study, &options, &|_| {})?.to_json(),
        "plan" => Report::simulated(Audit::Plan, &options, &|_| {})?.to_json(),
        "analyze-calibration" => analyze(&inputs, vec![Content::BeliefReport], &options)?.to_json(),
        _ => {
            let report = open(&inputs, &options)?;
            warn_of_unused(&options, &report);
            if name == "report" { page::report(&report) } else { report.to_json() }
        }
    };
    write(output, &text).map(|()| ExitCode::SUCCESS)
}

/// The report of some sources, or a saved report reopened.
fn open(inputs: &[Input], options: &Options) -> Result<Report> {
    let contents: Vec<Content<'_>> = inputs.iter().map(|input| detect(input, options)).collect::<Result<_>>()?;
    match (inputs, &contents[..]) {
        ([input], [content]) if content.is_finished() => Report::reopen(input, content),
        _ => analyze(inputs, contents, options),
    }
}

fn analyze(inputs: &[Input], contents: Vec<Content<'_>>, options: &Options) -> Result<Report> {
    // The thread is not joined after an error, so that a refusal never waits for a hash.
    let copies = inputs.to_vec();
    let hashing = std::thread::spawn(move || copies.iter().map(|input| sha256(input)).collect::<Result<Vec<_>>>());
    let mut report =
        Report::of(inputs.iter().map(|input| input as &dyn Source).zip(contents).collect(), options, &|_| {})?;
    report.seal(&hashing.join().map_err(|_| Error::input("hashing failed"))??);
    Ok(report)
}

fn warn_of_unused(options: &Options, report: &Report) {
    let used = |key: &str| report.saved.is_none() && (key == catalogue::AUDIT.key || report.options.contains_key(key));
    for spec in catalogue::all().filter(|spec| options.is_set(spec) && !used(spec.key)) {
        let what = if report.saved.is_some() {
            "a saved report".to_owned()
        } else {
            format!("the {}", report.audit().label().to_lowercase())
        };
        eprintln!("credence: --{} has no effect on {what}.", spec.flag());
    }
}

fn check(inputs: &[Input]) -> Result<ExitCode> {
    let Some((file, sources)) = inputs.split_first() else { return Err(Error::usage("no report was given")) };
    let saved = Report::reopen(file, &detect(file, &Options::default())?)?;
    let hashes: Vec<String> = sources.iter().map(|source| sha256(source)).collect::<Result<_>>()?;
    let given: Vec<(&dyn Source, &str)> =
        sources.iter().zip(&hashes).map(|(source, hash)| (source as _, hash.as_str())).collect();
    let verdict = seal::check(verify(&saved, &given, &|_| {})?, file, |shown| page::redrawn(&saved, shown))?;
    let details: String = verdict.details.iter().map(|detail| format!("  {}\n", printable(detail))).collect();
    let text = format!("{}\n{details}", printable(&verdict.summary));
    if verdict.reproduced {
        return write(None, &text).map(|()| ExitCode::SUCCESS);
    }
    eprint!("credence: {text}");
    Ok(ExitCode::from(3))
}
