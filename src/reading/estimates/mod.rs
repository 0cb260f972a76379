//! Tables of estimates with error bars. `choose` picks a table's form, `truth` joins a truth file to it, `gather` takes
//! its rows, `file` makes series of them, and `combine` sets those of several files side by side.

mod choose;
mod combine;
mod file;
mod gather;
mod intervals;
mod labels;
mod layout;
mod long;
mod normal;
mod numbers;
mod truth;
mod values;
mod vocabulary;

use super::{preview_of, read_each};
use crate::error::{Error, Result};
use crate::import::table::Table;
use crate::model::estimates::Estimates;
use crate::notice::{listed, quoted};
use crate::options::catalogue::{ACTUAL, COVARIANCE, DEVIATION, ERROR, ESTIMATE, LEVEL, LOWER, UPPER};
use crate::options::{Options, Spec};
use crate::reading::File;
use crate::reading::log::Log;
use layout::Stated;
use truth::Keys;

/// The options that only this audit takes, and that therefore choose it.
pub const TELLING: &[&Spec] = &[&ACTUAL, &ESTIMATE, &ERROR, &DEVIATION, &COVARIANCE, &LOWER, &UPPER, &LEVEL];

/// Whether a table that is for no other audit has error bars, and no probability with a yes-or-no outcome.
pub fn recognises(table: &Table<'_>) -> bool {
    table.meaning.confidence.is_empty() && choose::recognises(&table.columns)
}

/// The position of the one file without error bars, which holds the truth of the others.
fn find_truth_file(files: &[File<'_>], options: &Options) -> Result<Option<usize>> {
    let mut without = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let (options, columns) = (options.for_file(file.name)?, &file.table.columns);
        let lacks = |spec: &&Spec| options.texts(spec).iter().any(|name| columns.named(name, spec).is_err());
        let lacks_named = [&DEVIATION, &COVARIANCE, &LOWER, &UPPER].iter().any(lacks);
        let lacks_bars = choose::probe(columns, &options).map_or(lacks_named, |found| found.is_empty());
        without.extend(lacks_bars.then_some(index));
        let is_told = options.audit().is_some() || TELLING.iter().any(|spec| options.is_set(spec));
        if !is_told && if lacks_bars { choose::has_confidence(columns) } else { !recognises(&file.table) } {
            return Err(Error::input("it is for the confidence audit, and another file is for the error-bars audit")
                .in_file(file.name)
                .remedy("One report holds one audit: analyse them separately."));
        }
    }
    match without[..] {
        _ if without.len() == files.len() => Ok(None),
        [first, second, ..] => {
            Err(Error::input(format!("it has no error bars, and neither has {}", quoted(files[first].name)))
                .in_file(files[second].name)
                .remedy("Only one file can hold the truth, and one report holds one audit."))
        }
        _ => Ok(without.pop()),
    }
}

pub fn read(mut files: Vec<File<'_>>, options: &Options, log: &mut Log) -> Result<Vec<Estimates>> {
    log.previews = files.iter().map(preview_of).collect();
    let mut truth = find_truth_file(&files, options)?.map(|index| files.remove(index));
    let (mut joined, mut added, mut on) = (Vec::new(), Vec::new(), None);
    for mut file in files {
        let (name, mut from_truth_file) = (file.name, 0);
        let options = options.for_file(name)?;
        let stated = choose::probe(&file.table.columns, &options);
        let used: Vec<usize> = stated.iter().flatten().flat_map(Stated::roles).map(|role| role.1).collect();
        if let Some(truth) = &mut truth {
            stated.map_err(|error| error.in_file(name))?;
            let keys = Keys::of(&file.table.columns, &used, &truth.table.columns, &options);
            let keys = keys.map_err(|error| error.in_file(name))?;
            (file.table, from_truth_file) = truth::attach(file.table, &mut truth.table, truth.name, &keys, &options)
                .map_err(|error| error.in_file(name))?;
            on = Some(keys.names(&truth.table.columns));
        }
        joined.push(file);
        added.push(from_truth_file);
    }
    let (several, mut added) = (joined.len() > 1, added.into_iter());
    let read = read_each(joined, options, log, |file, options, log| {
        file::read(file, added.next().unwrap_or(0), several, options, log)
    });
    log.previews.extend(truth.iter().map(preview_of));
    let read = read?;
    if let Some((truth, on)) = truth.zip(on) {
        log.begin(truth.name, &truth.table);
        on.iter().for_each(|column| log.role("on", column, None));
        log.sentence("The truth", &format!("joined on {}", listed(&on)));
        log.notice(truth.table.notices());
    }
    combine::combine(read, options)
}
