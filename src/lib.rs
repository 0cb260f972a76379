//! Credence checks whether an AI or autonomous system's stated confidence holds up.
//!
//! The product is a web page, and the `credence` command is its twin. Both are built from this
//! library, whose public surface is one function: [`analyze`].

// Without either program, only what `analyze` needs is in use.
#![cfg_attr(not(any(feature = "cli", feature = "web")), allow(dead_code, unused_imports))]

mod audit;
#[cfg(feature = "cli")]
mod cli;
mod error;
mod import;
mod model;
mod options;
mod present;
mod question;
mod report;
mod stats;
#[cfg(test)]
mod testing;
#[cfg(feature = "web")]
mod web;
mod words;

pub use error::Error;

// The entry points of this package's two programs. They are no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_command;
#[cfg(feature = "web")]
#[doc(hidden)]
pub use web::start as start_page;

use import::source::Source;
use options::Options;
use report::Report;

/// The report of some files as canonical JSON: the same bytes that `credence analyze` writes.
///
/// Each file is its name and its content. Each option is a flag of the command, without the dashes,
/// and its value.
///
/// ```
/// let csv = b"confidence,correct\n0.9,yes\n0.7,no\n";
/// let json = credence::analyze(&[("run.csv", csv)], &[("bins", "5")])?;
/// assert!(json.contains(r#""accuracy": 0.5"#));
/// # Ok::<(), credence::Error>(())
/// ```
///
/// # Errors
///
/// A file that cannot be read, or an option that is unknown or out of range.
pub fn analyze(files: &[(&str, &[u8])], options: &[(&str, &str)]) -> Result<String, Error> {
    let mut chosen = Options::default();
    chosen.set_all(options)?;
    let sources = files.iter().map(|file| Ok((file as &dyn Source, import::detect::detect(file, &chosen)?)));
    let mut report = Report::of(sources.collect::<Result<_, Error>>()?, &chosen, &|_| {})?;
    report.seal(&files.iter().map(|file| report::sha256(file)).collect::<Result<Vec<_>, _>>()?);
    Ok(report.to_json())
}
