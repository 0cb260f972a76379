//! Bytes to the model, in three steps: `containers` unpack a source, `formats` make a table of it, and `roles` choose
//! its columns for an audit. Nothing here sees a statistic's result.

pub mod belief;
pub mod containers;
pub mod detect;
pub mod document;
mod formats;
mod gather;
mod json;
pub mod labels;
pub mod limits;
pub mod log;
mod names;
pub mod notice;
pub mod roles;
pub mod source;
mod table;
mod usable;

pub use roles::predictions::source_rows::{RowAddress, SourceRows};

use crate::error::{Error, Result};
use crate::model::Dataset;
use crate::options::{Audit, Options, catalogue};
use detect::{Content, Opened};
use gather::{Gathered, gather};
use json::Outline;
use log::Log;
use roles::{estimates, events, predictions, probes, turns};
use source::Source;
use table::Table;

/// One file of rows.
pub struct File<'a> {
    name: &'a str,
    table: Table<'a>,
    outline: Outline,
}

fn file_names(files: &[Opened<'_>]) -> Vec<String> {
    files.iter().map(|file| file.name.clone()).collect()
}

impl<'a> File<'a> {
    fn all(files: Vec<Opened<'a>>, names: &'a [String]) -> Vec<Self> {
        files
            .into_iter()
            .zip(names)
            .map(|(file, name)| Self { name, table: file.table, outline: file.outline })
            .collect()
    }
}

/// Reads some rows of a confidence report's sources again, with all their cells.
pub fn source_rows(
    sources: Vec<(&dyn Source, Content<'_>)>,
    options: &Options,
    wanted: &[RowAddress],
) -> Result<SourceRows> {
    let files = gather(sources)?.files;
    let names = file_names(&files);
    predictions::source_rows::fetch(File::all(files, &names), options, wanted)
}

/// Reads the sources of one report. They must all be for the same audit.
pub fn read(sources: Vec<(&dyn Source, Content<'_>)>, options: &Options, log: &mut Log) -> Result<Dataset> {
    let Gathered { audit, files, documents, notices } = gather(sources)?;
    if options.is_set(&catalogue::WHERE) && !audit.takes(&catalogue::WHERE) {
        return Err(Error::usage(format!(
            "--where filters tables, and the {} reads its input whole",
            audit.label().to_lowercase()
        )));
    }
    log.notices.extend(notices);
    let names = file_names(&files);
    let files = File::all(files, &names);
    let document = || match documents[..] {
        [source] if names.is_empty() => Ok(source),
        _ => Err(Error::input(format!("the {} takes one file at a time", audit.label().to_lowercase()))),
    };
    match audit {
        Audit::Confidence => predictions::read(files, options, log).map(Dataset::Predictions),
        Audit::ErrorBars => estimates::read(files, options, log).map(Dataset::Estimates),
        Audit::AgentLog => events::read(files, options, log).map(Dataset::Events),
        Audit::Bias => probes::read(files, options, log).map(Dataset::Probes),
        Audit::Decay => turns::read(files, options, log).map(Dataset::Turns),
        Audit::Covariance => read_whole(document()?, belief::read_report).map(Dataset::Beliefs),
        Audit::Study | Audit::Plan => read_whole(document()?, document::read).map(Dataset::Study),
    }
}

fn read_whole<T>(source: &dyn Source, read: fn(&dyn Source) -> Result<T>) -> Result<T> {
    read(source).map_err(|error| error.in_file(source.name()))
}
