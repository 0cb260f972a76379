//! Tells the sheet or the file that holds data from the notes, settings and summaries around it.

use super::formats::Sheet;
use super::names;
use super::notice::{listed, quoted};
use super::table::Table;
use crate::error::{Error, Fault, Result};
use crate::options::{Options, catalogue};
use crate::question::Question;

/// How much a table's first rows look like something to audit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Promise {
    None,
    /// It has a column of a known name or a column of shares, as an answer key or a summary has too.
    Some,
    /// It has several rows, and either two known names or shares beside a yes-or-no column.
    Full,
}

impl Promise {
    /// The table must have been profiled.
    pub fn of(table: &Table<'_>, options: &Options) -> Self {
        let columns = &table.columns.0;
        let named = |spec| options.texts(spec).iter().any(|name| table.columns.named(name, spec).is_ok());
        let known =
            names::count_known(columns.iter().filter(|column| column.profile.filled > 0).map(|column| &column.name));
        let profiles = || columns.iter().map(|column| &column.profile);
        let rows = profiles().map(|profile| profile.filled).max().unwrap_or(0);
        let shares = profiles().any(|profile| profile.mostly(profile.fractions + profile.lists));
        let answers = profiles().any(|profile| profile.mostly(profile.booleans));
        let values = shares || answers || profiles().any(|profile| profile.mostly(profile.numbers));
        // Prose splits into ragged rows of words, and has no column of ids.
        let keyed = columns.iter().any(|column| column.normal.ends_with("id") && column.profile.filled == rows);
        if !table.meaning.confidence.is_empty()
            || named(&catalogue::CONFIDENCE)
            || (rows > 1 && ((known > 1 && values) || (shares && answers)))
        {
            Self::Full
        } else if named(&catalogue::OUTCOME)
            || (rows > 1 && known > 0 && (values || keyed))
            || (rows > 1 && shares && columns.len() > 1)
        {
            Self::Some
        } else {
            Self::None
        }
    }
}

/// Whether a profiled table has several rows, and a column of numbers beside some other column.
pub fn holds_numbers(table: &Table<'_>) -> bool {
    let mut profiles = table.columns.0.iter().map(|column| &column.profile);
    table.columns.len() > 1 && profiles.any(|profile| profile.numbers > 1 && profile.mostly(profile.numbers))
}

/// Whether a table that could not be read is text without one known name, such as a script or a log of messages.
pub fn is_prose(table: &Table<'_>) -> bool {
    table.describe().starts_with("text") && names::count_known(table.columns.0.iter().map(|column| &column.name)) == 0
}

/// The sheet that `--sheet` names, else the one that looks most like data. It comes back profiled.
pub fn sheet<'a>(mut sheets: Vec<Sheet<'a>>, options: &Options) -> Result<Table<'a>> {
    let asking = |error: Error, sheets: &[Sheet<'_>]| {
        error.asking(Question::among(catalogue::SHEET.key, sheets.iter().map(|sheet| &sheet.name)))
    };
    let all = listed(sheets.iter().map(|sheet| &sheet.name));
    if let Some(wanted) = options.text(&catalogue::SHEET) {
        let exact = sheets.iter().position(|sheet| sheet.name == wanted);
        let alike = || sheets.iter().position(|sheet| names::normal(&sheet.name) == names::normal(&wanted));
        let Some(index) = exact.or_else(alike) else {
            let error = Error::unclear(format!("--sheet names {}, and no sheet is called that", quoted(&wanted)));
            return Err(asking(error.remedy(format!("Sheets found: {all}.")), &sheets));
        };
        let mut table = sheets.swap_remove(index).table;
        return table.profile().map(|()| table);
    }
    let mut filled = Vec::new();
    for mut sheet in sheets {
        match sheet.table.profile() {
            Ok(()) => filled.push(sheet),
            Err(error) if error.fault() == Fault::Unclear => {}
            Err(error) => return Err(error),
        }
    }
    let best = filled.iter().map(|sheet| Promise::of(&sheet.table, options)).max();
    filled.retain(|sheet| Some(Promise::of(&sheet.table, options)) == best);
    let names = listed(filled.iter().map(|sheet| &sheet.name));
    let cause = match (filled.len(), best) {
        (0, _) => return Err(Error::input(format!("it is empty: no sheet holds a table (sheets found: {all})"))),
        (1, _) => return Ok(filled.swap_remove(0).table),
        (_, Some(Promise::None)) => format!("it is not clear which sheet holds the rows: {names}"),
        _ => format!("more than one sheet holds a table: {names}"),
    };
    Err(asking(Error::unclear(cause).remedy("Choose one with --sheet."), &filled))
}
