//! Chooses a table's columns for an audit and reads them into the model, or asks a question.

mod audit;
pub mod detect;
pub mod estimates;
pub mod events;
mod fields;
mod filter;
mod gather;
mod join;
pub mod labels;
pub mod log;
mod pass;
pub mod predictions;
pub mod probes;
mod repeats;
mod scale;
mod statement;
mod survey;
mod times;
pub mod turns;
mod usable;
mod vectors;

pub use audit::audit_of;

use crate::error::{Error, Result};
use crate::import::json::Shape;
use crate::import::{belief, document, json::Outline, source::Source, table::Table};
use crate::model::Dataset;
use crate::notice::Notice;
use crate::options::{Audit, Options, catalogue};
use crate::reading::log::{FilePreview, Log};
use detect::{Content, Opened};
use gather::{Gathered, gather};
pub use predictions::source_rows::{RowAddress, SourceRows};

/// Reads each file with `read`, under the options that hold for it, and names it in any error.
fn read_each<T>(
    files: Vec<File<'_>>,
    options: &Options,
    log: &mut Log,
    mut read: impl FnMut(&mut File<'_>, &Options, &mut Log) -> Result<T>,
) -> Result<Vec<T>> {
    log.previews = files.iter().map(preview_of).collect();
    let one = |mut file: File<'_>| {
        log.begin(file.name, &file.table);
        if let Some(Shape::Scalar(note)) = file.outline.get(&["note"]).filter(|_| !file.outline.followed) {
            log.notice([Notice::new("source_note", format!("The file says: “{note}”"))]);
        }
        let options = options.for_file(file.name)?;
        let read = read(&mut file, &options, log).map_err(|error| error.in_file(file.name))?;
        log.notice(file.table.notices());
        Ok(read)
    };
    files.into_iter().map(one).collect()
}

fn preview_of(file: &File<'_>) -> FilePreview {
    FilePreview { source: file.name.to_string(), table: file.table.preview.clone(), ..FilePreview::default() }
}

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
