//! Finds the separator and the header of separated text.

use super::cell::Cell;
use super::records::{Record, Records};
use crate::import::names;
use crate::import::source::decode;

const SEPARATORS: [(u8, &str); 5] =
    [(b',', "commas"), (b'\t', "tabs"), (b';', "semicolons"), (b'|', "bars"), (b' ', "spaces")];
/// How many records are looked at, and how far down the header may be.
const SAMPLE: usize = 120;
const ABOVE_HEADER: usize = 60;

pub struct Dialect {
    pub separator: u8,
    pub header: Vec<String>,
    /// The records up to and including the header.
    pub above_rows: usize,
    /// Whether "1.000" is a thousand.
    pub decimal_comma: bool,
}

impl Dialect {
    /// The reading of the text's first bytes that shows the most known names, then the most regular rows.
    pub fn sniff(head: &[u8]) -> Self {
        let first_line = head.split(|&byte| byte == b'\n' || byte == b'\r').next().unwrap_or_default();
        let declared = match first_line.strip_prefix(b"\"").unwrap_or(first_line) {
            [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, ..]
                if separator.is_ascii() && *separator != b'"' =>
            {
                Some(*separator)
            }
            _ => None,
        };
        if let Some(separator) = declared {
            return Self::with(separator, head).1;
        }
        let mut best = Self::with(b',', head);
        for (separator, _) in &SEPARATORS[1..] {
            let other = Self::with(*separator, head);
            // Any sentence splits at its spaces, so they are a last resort.
            if other.0 > best.0 && (*separator != b' ' || (best.0.0 == 0 && other.0.2 >= 8)) {
                best = other;
            }
        }
        best.1
    }

    fn with(separator: u8, head: &[u8]) -> ((usize, bool, usize, usize), Self) {
        let (mut reader, mut record) = (Records::new(Box::new(head), separator), Record::default());
        let mut records: Vec<Vec<String>> = Vec::new();
        while records.len() < SAMPLE && reader.read(&mut record).unwrap_or(false) {
            records.push(record.fields().map(|field| decode(field).trim().to_owned()).collect());
        }
        let at = header_position(&records);
        let mut header = records.get(at).cloned().unwrap_or_default();
        let rows: Vec<&Vec<String>> = records.iter().skip(at + 1).filter(|row| filled(row) > 0).collect();
        if has_row_names(&header, &rows, separator) {
            header.insert(0, String::new());
        }
        let regular = rows.iter().filter(|row| row.len() == header.len()).count() * 10 / rows.len().max(1);
        let known = if header.len() > 1 { names::count_known(&header) } else { 0 };
        let score = (known, filled(&header) > 1, regular, header.len());
        let marked = |mark: char| rows.iter().flat_map(|row| row.iter()).any(|field| is_decimal(field, mark));
        let decimal_comma = marked(',') || (separator == b';' && !marked('.'));
        (score, Self { separator, header, above_rows: at + 1, decimal_comma })
    }

    pub fn describe(&self) -> String {
        let name = SEPARATORS.iter().find(|(separator, _)| *separator == self.separator);
        format!("text separated by {}", name.map_or("a declared character", |(_, name)| name))
    }
}

fn filled(record: &[String]) -> usize {
    record.iter().filter(|field| !field.is_empty()).count()
}

fn numeric(field: &str) -> bool {
    Cell::from_text(field.as_bytes()).number().is_some()
}

/// Whether a field is a number in which `mark` cannot be a thousands separator.
fn is_decimal(field: &str, mark: char) -> bool {
    numeric(field) && field.split_once(mark).is_some_and(|(whole, rest)| whole == "0" || rest.len() != 3)
}

/// The record with the most known names; without any, the last wide one before the numbers start.
fn header_position(records: &[Vec<String>]) -> usize {
    let top = &records[..records.len().min(ABOVE_HEADER)];
    let mut widths: Vec<usize> = records.iter().map(|record| filled(record)).filter(|&width| width > 0).collect();
    widths.sort_unstable();
    let usual = widths.get(widths.len() * 3 / 4).copied().unwrap_or(0);
    let wide = |at: &usize| filled(&top[*at]) * 2 > usual && !top[*at][0].starts_with("sep=");
    let has_numbers = |at: &usize| top[*at].iter().any(|field| numeric(field));
    let rank = |at: usize| (names::count_known(&top[at]), !has_numbers(&at), filled(&top[at]));
    // A header may hold a number, such as a year, but then it cannot follow a row of its own width.
    let could_head =
        |at: &usize| rank(*at).0 > 0 && !(has_numbers(at) && *at > 0 && filled(&top[at - 1]) >= filled(&top[*at]));
    let named = (0..top.len()).rev().filter(wide).filter(could_head).max_by_key(|&at| rank(at));
    let unnamed = || {
        let first_row = (0..top.len()).filter(wide).find(has_numbers)?;
        (0..first_row).rfind(wide)
    };
    named.or_else(unnamed).or_else(|| (0..top.len()).find(wide)).unwrap_or(0)
}

/// R's `write.table` starts each row with a unique name for which the header has no field.
fn has_row_names(header: &[String], rows: &[&Vec<String>], separator: u8) -> bool {
    // The sample may end inside its last row.
    let complete = &rows[..rows.len() - usize::from(rows.len() > 3)];
    let names: std::collections::BTreeSet<&String> = complete.iter().map(|row| &row[0]).collect();
    let one_more = complete.iter().all(|row| row.len() == header.len() + 1)
        && complete.iter().any(|row| !row[header.len()].is_empty());
    // Among commas, a few rows with one field more may just have decimal commas.
    one_more && names.len() == complete.len() && (separator != b',' || complete.len() > 2)
}
