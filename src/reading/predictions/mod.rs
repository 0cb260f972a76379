//! Tables of stated confidences and outcomes. `choose` picks a table's columns, `gather` takes its rows,
//! `file` makes series of them, and `combine` sets those of several files side by side.

pub mod attributes;
mod choose;
mod combine;
mod context;
mod describe;
mod distribution;
mod file;
mod gather;
mod key;
mod layout;
mod levels;
mod number;
pub mod source_rows;
mod yes_no;

use super::{preview_of, read_each};
use crate::error::Result;
use crate::model::predictions::Predictions;
use crate::notice::listed;
use crate::options::Options;
use crate::reading::File;
use crate::reading::log::Log;

pub fn read(files: Vec<File<'_>>, options: &Options, log: &mut Log) -> Result<Vec<Predictions>> {
    log.previews = files.iter().map(preview_of).collect();
    let key::Keyed { files, key_columns, key } = key::attach(files, options)?;
    let (several, mut key_columns) = (files.len() > 1, key_columns.into_iter());
    let read = read_each(files, options, log, |file, options, log| {
        file::read(file, key_columns.next().unwrap_or(0), several, options, log)
    });
    log.previews.extend(key.iter().map(|(key, _)| preview_of(key)));
    let read = read?;
    if let Some((key, on)) = key {
        log.begin(key.name, &key.table);
        on.iter().for_each(|column| log.role("on", column, None));
        log.sentence("The answer key", &format!("joined on {}", listed(&on)));
        log.notice(key.table.notices());
    }
    combine::combine(read, options, log)
}
