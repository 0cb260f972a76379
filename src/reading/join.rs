//! Adds the columns of a second file, such as an answer key or a truth file, to the rows with the same id.

use super::filter::{Filter, Met};
use crate::error::{Error, Result};
use crate::import::table::{Cell, Cells, Columns, Row, Rows, Table, Values, Visit};
use crate::notice::{BadRow, Notice, listed, quoted};
use crate::options::{Options, catalogue};
use crate::question::Question;
use crate::vocabulary;
use foldhash::HashMap;

/// A column of the table, and the key's column that must equal it.
pub type Matched = (usize, usize);

/// The columns that have the same name in both tables.
pub fn shared_columns(table: &Columns, key: &Columns) -> Vec<Matched> {
    let theirs: HashMap<&str, usize> = key.0.iter().map(|column| column.normal.as_str()).zip(0..).collect();
    (0..table.len()).filter_map(|own| Some((own, *theirs.get(table[own].normal.as_str())?))).collect()
}

/// The columns that `--on` names, each in both files or as `COLUMN=KEY_COLUMN`.
pub fn named_columns(table: &Columns, key: &Columns, options: &Options) -> Result<Vec<Matched>> {
    let named = |text: &String| {
        let (own, theirs) = text.split_once('=').unwrap_or((text, text));
        Ok((table.named(own, &catalogue::ON)?, key.named(theirs, &catalogue::ON)?))
    };
    options.texts(&catalogue::ON).iter().map(named).collect()
}

/// The notices of a joined table: its own, then that of the `unmatched` rows of the file `key_name`, if there are any.
pub fn joined_notices(table: &Table<'_>, key_name: &str, unmatched: usize) -> Vec<Notice> {
    let message = format!("Rows of {} that no row here matches: {unmatched}.", quoted(key_name));
    let own = (unmatched > 0).then(|| Notice::new("key_unmatched", message).times(unmatched as u64));
    table.notices().into_iter().chain(own).collect()
}

/// The columns that `--on` names, or else the id that both have.
pub fn matched_columns(table: &Columns, key: &Columns, options: &Options) -> Result<Vec<Matched>> {
    if options.is_set(&catalogue::ON) {
        return named_columns(table, key, options);
    }
    let shared = shared_columns(table, key);
    let called =
        |field| shared.iter().copied().find(|pair| vocabulary::position(field, &table[pair.0].normal).is_some());
    // A saved index numbers the rows of one file, and says nothing about those of another.
    let is_id = |pair: &Matched| vocabulary::is_id(&table[pair.0].name) && !vocabulary::is_index(&table[pair.0].name);
    let ids: Vec<Matched> = shared.iter().copied().filter(is_id).collect();
    let only = if let [only] = ids[..] { Some(only) } else { None };
    called(vocabulary::CUSTOM_ID).or(only).or_else(|| called(vocabulary::ID)).map(|pair| vec![pair]).ok_or_else(|| {
        let mut names: Vec<String> = shared.iter().map(|pair| table[pair.0].name.clone()).collect();
        let id = |columns: &Columns| {
            let named_id = || (0..columns.len()).find(|&column| vocabulary::is_id(&columns[column].name));
            columns.first(vocabulary::CUSTOM_ID).or_else(named_id).map(|column| columns[column].name.clone())
        };
        if let Some((own, theirs)) = id(table).zip(id(key)).filter(|(own, theirs)| own != theirs) {
            names.insert(0, format!("{own}={theirs}"));
        }
        Error::unclear("it is not clear which column matches its rows to those of the other file")
            .remedy(format!("Name it with --on, or with --on COLUMN=KEY_COLUMN. Possible: {}.", listed(&names)))
            .asking(Question::among(catalogue::ON.key, names))
    })
}

/// A table with the key's columns in front of its own, and how many those are. One whose name the table
/// also has is called `key.NAME`. A row that the key lacks is a bad row. `key_name` is the key's file.
pub fn join<'a>(
    table: Table<'a>,
    key: &mut Table<'_>,
    key_name: &str,
    on: &[Matched],
    options: &Options,
) -> Result<(Table<'a>, usize)> {
    let added: Vec<usize> = (0..key.columns.len()).filter(|&column| on.iter().all(|on| on.1 != column)).collect();
    let shared = shared_columns(&table.columns, &key.columns);
    let name = |&column: &usize| {
        let prefix = if shared.iter().any(|pair| pair.1 == column) { "key." } else { "" };
        format!("{prefix}{}", key.columns[column].name)
    };
    let names: Vec<String> = added.iter().map(name).chain(table.columns.0.iter().map(|own| own.name.clone())).collect();
    let key_rows = key_rows(key, on, &added, options).map_err(|error| error.in_file(key_name))?;
    let on: Vec<usize> = on.iter().map(|on| on.0).collect();
    let (meaning, position, key_name) = (table.meaning.clone(), table.position, key_name.to_owned());
    let mut joined = Table::new(Joined { table, on, key_name, added: added.len(), key_rows }, &names).meaning(meaning);
    joined.position = position;
    joined.profile()?;
    Ok((joined, added.len()))
}

struct KeyRow {
    cells: Box<[Box<[u8]>]>,
    /// Whether it passes `--where`, as far as the key has the columns.
    kept: bool,
    matched: bool,
}

/// The cells of these columns as one text. `None` if one is missing.
fn id(row: &Row<'_>, columns: impl Iterator<Item = usize>) -> Option<Vec<u8>> {
    let mut id = Vec::new();
    for cell in columns.map(|column| row.cell(column)) {
        id.extend(Some(&cell).filter(|cell| !cell.is_missing())?.id().bytes().chain(*b"\t"));
    }
    Some(id)
}

fn key_rows(
    key: &mut Table<'_>,
    on: &[Matched],
    added: &[usize],
    options: &Options,
) -> Result<HashMap<Vec<u8>, KeyRow>> {
    let filter = Filter::where_possible(&options.texts(&catalogue::WHERE), &key.columns);
    let mut rows = HashMap::<Vec<u8>, KeyRow>::default();
    key.each(&mut |row, place| {
        let Some((id, row)) = row.ok().and_then(|row| Some((id(&row, on.iter().map(|on| on.1))?, row))) else {
            return Ok(true);
        };
        let kept = filter.keeps(&row, &mut Met::default());
        let cells: Box<[Box<[u8]>]> = added.iter().map(|&column| row.cell(column).bytes().into()).collect();
        match rows.get(&id) {
            Some(earlier) if kept && earlier.kept && earlier.cells != cells => {
                let id = quoted(String::from_utf8_lossy(&id).trim_end());
                let error = Error::unclear(format!("two different rows have the id {id}"))
                    .remedy("Add a column that tells them apart with --on, or keep one of them with --where.")
                    .asking(Question::open(catalogue::ON.key));
                return Err(if place.line > 0 { error.at_line(place.line) } else { error });
            }
            Some(_) if !kept => {}
            _ => _ = rows.insert(id, KeyRow { cells, kept, matched: false }),
        }
        Ok(true)
    })?;
    Ok(rows)
}

struct Joined<'a> {
    table: Table<'a>,
    on: Vec<usize>,
    key_name: String,
    added: usize,
    key_rows: HashMap<Vec<u8>, KeyRow>,
}

struct JoinedRow<'a> {
    key: &'a [Box<[u8]>],
    own: &'a Row<'a>,
}

impl Cells for JoinedRow<'_> {
    fn cell(&self, column: usize) -> Cell<'_> {
        self.key.get(column).map_or_else(|| self.own.cell(column - self.key.len()), |text| Cell::from_text(text))
    }

    fn why_missing(&self, column: usize) -> Option<BadRow> {
        self.own.why_missing(column.checked_sub(self.key.len())?)
    }
}

impl Rows for Joined<'_> {
    fn describe(&self) -> String {
        self.table.describe()
    }

    fn each(&mut self, columns: &mut Columns, visit: &mut Visit<'_>) -> Result<()> {
        let Self { table, on, added, key_rows, .. } = self;
        table.each(&mut |own, place| {
            let own = match own {
                Ok(own) => own,
                Err(bad) => return visit(Err(bad), place),
            };
            own.columns.0[columns.len() - *added..].iter().for_each(|new| _ = columns.push(&new.name));
            let Some(found) = id(&own, on.iter().copied()).and_then(|id| key_rows.get_mut(&id)) else {
                let bad = BadRow::field(&own.columns[on[0]].name, "has no match in the other file");
                return visit(Err(bad.like(quoted(&own.cell(on[0]).text()))), place);
            };
            found.matched = true;
            let values = Values::Other(&JoinedRow { key: &found.cells, own: &own });
            visit(Ok(Row { place, columns, values, decimal_comma: own.decimal_comma }), place)
        })
    }

    fn may_gain_columns(&self) -> bool {
        self.table.may_gain_columns()
    }

    fn notices(&self) -> Vec<Notice> {
        let unmatched = self.key_rows.values().filter(|row| row.kept && !row.matched).count();
        joined_notices(&self.table, &self.key_name, unmatched)
    }

    fn doubtful(&self) -> Vec<u64> {
        self.table.doubtful.clone()
    }
}
