//! Bytes to typed data and notices. One module a format; nothing here sees a statistic's result.

pub mod belief;
pub mod detect;
pub mod document;
mod json;
mod labels;
pub mod limits;
pub mod log;
mod names;
pub mod notice;
pub mod roles;
pub mod source;
mod table;

#[cfg(feature = "web")]
pub use table::Preview;

use crate::error::{Error, Result};
use crate::model::Dataset;
use crate::options::{Audit, Options, catalogue};
use detect::Content;
use json::Outline;
use log::Log;
use roles::{events, predictions, probes, turns};
use source::Source;
use table::Table;

/// One file of rows.
pub struct File<'a> {
    name: &'a str,
    table: Table<'a>,
    outline: Outline,
}

/// Reads the sources of one report. They must all be for the same audit.
pub fn read(sources: Vec<(&dyn Source, Content<'_>)>, options: &Options, log: &mut Log) -> Result<Dataset> {
    let finished = |source: &dyn Source| {
        Error::input("it is a finished report, not a source")
            .in_file(source.name())
            .remedy("Check it with credence verify.")
    };
    let (first, content) = sources.first().ok_or_else(|| Error::usage("no file was given"))?;
    let (first, audit) = (*first, content.audit().ok_or_else(|| finished(*first))?);
    let (count, mut files) = (sources.len(), Vec::new());
    for (source, content) in sources {
        let own = content.audit().ok_or_else(|| finished(source))?;
        if own != audit {
            let cause = format!(
                "it is for the {}, and {} is for the {}",
                own.label().to_lowercase(),
                first.name(),
                audit.label().to_lowercase()
            );
            return Err(Error::input(cause)
                .in_file(source.name())
                .remedy("One report holds one audit: analyse them separately."));
        }
        if let Content::Table(_, table, outline) = content {
            files.push(File { name: source.name(), table: *table, outline });
        }
    }
    if options.is_set(&catalogue::WHERE) && !audit.takes(&catalogue::WHERE) {
        return Err(Error::usage(format!(
            "--where filters tables, and the {} reads its input whole",
            audit.label().to_lowercase()
        )));
    }
    let in_first = |error: Error| error.in_file(first.name());
    match audit {
        Audit::Confidence => predictions::read(files, options, log).map(Dataset::Predictions),
        Audit::AgentLog => events::read(files, options, log).map(Dataset::Events),
        Audit::Bias => probes::read(files, options, log).map(Dataset::Probes),
        Audit::Decay => turns::read(files, options, log).map(Dataset::Turns),
        _ if count > 1 => Err(Error::input(format!("the {} takes one file at a time", audit.label().to_lowercase()))),
        Audit::Covariance => belief::read_report(first).map(Dataset::Beliefs).map_err(in_first),
        Audit::Study | Audit::Plan => document::read(first).map(Dataset::Study).map_err(in_first),
    }
}
