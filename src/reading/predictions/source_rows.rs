//! Reads rows again, to show the reviewer what lies behind a number. They never enter a report.

use super::key;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::reading::File;
use foldhash::HashMap;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

/// One row of the model, by its `Origin::table` and its entry in `Rows::places`.
#[derive(Clone, Copy)]
pub struct RowAddress {
    pub table: usize,
    pub place: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceRows {
    /// The columns of all the files that the rows come from, each name once.
    pub columns: Vec<String>,
    pub rows: Vec<SourceRow>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceRow {
    pub source: String,
    /// Its line in the file, or 0 if it has no one line, and its number among the rows, from 1.
    pub line: u64,
    pub row: u64,
    /// A text for each of the columns, empty where the row has none.
    pub cells: Vec<String>,
}

/// The `wanted` rows, in that order. The files and options must be those that the model was read with.
/// Each file is read once, as far as its last wanted row, and only the wanted rows are held.
pub fn fetch(files: Vec<File<'_>>, options: &Options, wanted: &[RowAddress]) -> Result<SourceRows> {
    let mut files = key::attach(files, options)?.files;
    let mut places = vec![HashMap::<u64, Vec<usize>>::default(); files.len()];
    let changed = || Error::input("it changed since it was read");
    for (index, address) in wanted.iter().enumerate() {
        places.get_mut(address.table).ok_or_else(changed)?.entry(u64::from(address.place) + 1).or_default().push(index);
    }
    let (mut columns, mut rows) = (IndexSet::<String>::new(), vec![SourceRow::default(); wanted.len()]);
    for (file, mut places) in files.iter_mut().zip(places).filter(|(_, places)| !places.is_empty()) {
        let (source, mut positions) = (file.name.to_string(), Vec::new());
        let read = file.table.each(&mut |row, place| {
            if let (Ok(row), Some(indexes)) = (row, places.remove(&place.row)) {
                positions
                    .extend(row.columns.0[positions.len()..].iter().map(|new| columns.insert_full(new.name.clone()).0));
                let mut cells = vec![String::new(); columns.len()];
                positions.iter().enumerate().for_each(|(column, &at)| cells[at] = row.cell(column).text().into_owned());
                let found = SourceRow { source: source.clone(), line: place.line, row: place.row, cells };
                indexes.into_iter().for_each(|index| rows[index] = found.clone());
            }
            Ok(!places.is_empty())
        });
        read.and_then(|()| if places.is_empty() { Ok(()) } else { Err(changed()) })
            .map_err(|error| error.in_file(&source))?;
    }
    rows.iter_mut().for_each(|row| row.cells.resize(columns.len(), String::new()));
    Ok(SourceRows { columns: columns.into_iter().collect(), rows })
}
