//! Decides where the rows of a JSON object are.

use crate::error::{Error, Result};
use crate::import::json::{Entry, Kind, Outline, Shape};
use crate::notice::{listed, quoted};
use crate::options::catalogue::ROWS;
use crate::question::Question;
use crate::vocabulary;

#[derive(Clone)]
pub enum Layout {
    /// Values one after another, as in JSON Lines. A top-level list counts as its items.
    Sequence { spans_lines: bool },
    /// A list of rows under these keys.
    List(Vec<String>),
    /// pandas' `split`: names under `columns` and rows as lists under `data`.
    Split(Vec<String>),
    /// An object whose values are the rows.
    Keyed(Vec<String>),
    /// An object whose values are the columns, as lists or keyed by row.
    Columns(Vec<String>),
}

impl Layout {
    /// `wanted` is the dotted key that the reviewer gave for the rows.
    pub fn of(outline: &Outline, wanted: Option<&str>) -> Result<Self> {
        let scalars = outline.under(&[]).filter(|(_, entry)| matches!(entry.shape, Shape::Scalar(_)));
        let one_row = ["counterfactuals", "filtered_resps", "payload_hash"]
            .iter()
            .any(|key| !matches!(outline.get(&[key]), None | Some(Shape::Object)));
        if outline.followed || one_row {
            return Ok(Self::Sequence { spans_lines: outline.spans_lines });
        }
        let mut candidates: Vec<Candidate> = candidate(outline, &[], &Shape::Object).into_iter().collect();
        let nested = outline.entries.iter().filter(|entry| !matches!(entry.shape, Shape::Scalar(_))).take(400);
        candidates.extend(nested.filter_map(|entry| candidate(outline, &entry.path, &entry.shape)));
        let keys = |candidates: &[Candidate]| listed(candidates.iter().map(|candidate| &candidate.key));
        let question =
            |candidates: &[Candidate]| Question::among(ROWS.key, candidates.iter().map(|candidate| &candidate.key));
        if let Some(wanted) = wanted {
            let found = candidates.iter().position(|candidate| candidate.key == wanted);
            let missing = || {
                Error::unclear(format!("no rows are under {}", quoted(wanted)))
                    .remedy(format!("Keys with rows: {}.", keys(&candidates)))
                    .asking(question(&candidates))
            };
            return found.ok_or_else(missing).map(|index| candidates.swap_remove(index).layout);
        }
        let as_row = vocabulary::count_known(scalars.map(|(key, _)| key));
        let most = candidates.iter().map(|candidate| candidate.known).max().unwrap_or(0);
        // The object may itself be the one row, or may hold a summary beside a list of them.
        let needed = |candidate: &Candidate| as_row.min(if matches!(candidate.layout, Self::List(_)) { 1 } else { 2 });
        candidates.retain(|candidate| candidate.known == most && most >= needed(candidate));
        if most > 0 && candidates.len() > 1 {
            return Err(Error::unclear(format!("more than one key holds rows: {}", keys(&candidates)))
                .remedy("Choose one with --rows.")
                .asking(question(&candidates)));
        }
        let longest = candidates.into_iter().rev().max_by_key(|candidate| candidate.rows);
        Ok(longest.map_or(Self::Sequence { spans_lines: outline.spans_lines }, |candidate| candidate.layout))
    }

    pub fn describe(&self) -> String {
        let (what, path) = match self {
            Self::Sequence { .. } => return "JSON rows".to_owned(),
            Self::List(path) | Self::Keyed(path) | Self::Split(path) => ("JSON rows", path),
            Self::Columns(path) => ("JSON columns", path),
        };
        if path.is_empty() { what.to_owned() } else { format!("{what} under {}", quoted(&path.join("."))) }
    }
}

struct Candidate {
    layout: Layout,
    key: String,
    known: usize,
    rows: u64,
}

/// A member that is a list of anything but objects, and so could be a column.
struct List<'a> {
    key: &'a str,
    length: u64,
    first: Option<Kind>,
}

fn candidate(outline: &Outline, path: &[String], shape: &Shape) -> Option<Candidate> {
    let found = |layout: fn(Vec<String>) -> Layout, known, rows| {
        Some(Candidate { layout: layout(path.to_vec()), key: path.join("."), known, rows })
    };
    match shape {
        Shape::Array { first: Some(Kind::Object), keys, length } => {
            return found(Layout::List, vocabulary::count_known(keys), *length);
        }
        Shape::Object => {}
        _ => return None,
    }
    let members: Vec<(&str, &Entry)> = outline.under(path).collect();
    let lists: Vec<List<'_>> = (members.iter())
        .filter_map(|(key, entry)| match entry.shape {
            Shape::Array { length, first, .. } if first != Some(Kind::Object) => Some(List { key, length, first }),
            _ => None,
        })
        .collect();
    let list = |name: &str| lists.iter().find(|list| list.key == name);
    if let (Some(_), Some(&List { length: rows, first: Some(Kind::Array) | None, .. })) =
        (list("columns"), list("data"))
    {
        return found(Layout::Split, usize::MAX, rows);
    }
    if lists.len() >= 2 {
        let rows = lists.iter().map(|list| list.length).max()?;
        return found(Layout::Columns, vocabulary::count_known(lists.iter().map(|list| list.key)), rows);
    }
    let objects = members.iter().filter(|(_, entry)| matches!(entry.shape, Shape::Object));
    let inner: Vec<Vec<&str>> =
        objects.clone().take(2).map(|(_, entry)| outline.under(&entry.path).map(|(key, _)| key).collect()).collect();
    let [first, second] = &inner[..] else { return None };
    if objects.count() < members.len() || !first.iter().any(|key| second.contains(key)) {
        return None;
    }
    let (outer_known, inner_known) =
        (vocabulary::count_known(members.iter().map(|(key, _)| key)), vocabulary::count_known(first));
    let numbered = first.iter().all(|key| key.parse::<i64>().is_ok());
    if numbered || (outer_known, first.len()) >= (inner_known, members.len()) {
        found(Layout::Columns, outer_known, first.len() as u64)
    } else {
        found(Layout::Keyed, inner_known, members.len() as u64)
    }
}
