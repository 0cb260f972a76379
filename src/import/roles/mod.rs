//! Chooses a table's columns for an audit and reads them into the model, or asks a question.

mod audit;
pub mod estimates;
pub mod events;
mod fields;
mod filter;
mod join;
mod pass;
pub mod predictions;
pub mod probes;
mod repeats;
mod scale;
mod statement;
mod survey;
mod times;
pub mod turns;
mod vectors;

pub use audit::audit_of;

use super::File;
use super::json::Shape;
use super::log::{FilePreview, Log};
use super::notice::Notice;
use crate::error::Result;
use crate::options::Options;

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
