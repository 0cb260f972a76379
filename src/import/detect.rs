//! Tells from a file's content what it is.

use super::json::{Entry, Outline, Shape, Tape};
use super::roles::audit_of;
use super::source::{Source, open_text};
use super::table::{Dialect, Format, Layout, Table};
use crate::error::{Error, Result};
use crate::options::{Audit, Options, catalogue};
use std::io::Read;

const HEAD: u64 = 1 << 17;

pub enum Content<'a> {
    /// A report that Credence wrote, as JSON or HTML.
    SavedReport,
    /// A covariance artifact, from Credence or Project Ghost.
    Artifact,
    BeliefReport,
    Study,
    /// Rows, with the top of the document that they came in.
    Table(Audit, Box<Table<'a>>, Outline),
}

impl Content<'_> {
    /// The audit that reads this as a source; `None` for a finished result.
    pub fn audit(&self) -> Option<Audit> {
        match self {
            Self::SavedReport | Self::Artifact => None,
            Self::BeliefReport => Some(Audit::Covariance),
            Self::Study => Some(Audit::Study),
            Self::Table(audit, ..) => Some(*audit),
        }
    }
}

pub fn detect<'a>(source: &'a dyn Source, options: &Options) -> Result<Content<'a>> {
    examine(source, options).map_err(|error| error.in_file(source.name()))
}

fn examine<'a>(source: &'a dyn Source, options: &Options) -> Result<Content<'a>> {
    let mut head = Vec::new();
    open_text(source)?.take(HEAD).read_to_end(&mut head)?;
    let start = head.trim_ascii_start();
    if start.is_empty() && (head.len() as u64) < HEAD {
        return Err(Error::input("it is empty"));
    }
    if [&b"<!doctype html"[..], b"<html"]
        .iter()
        .any(|tag| start.get(..tag.len()).is_some_and(|found| found.eq_ignore_ascii_case(tag)))
    {
        return Ok(Content::SavedReport);
    }
    let lines = || Format::Json(Layout::Sequence { spans_lines: false });
    let mut outline = Outline::default();
    let format = match start.first() {
        Some(b'{') | None => {
            outline = Outline::of(source, holds_ghost_records)?;
            if let Some(document) = document(&outline, options) {
                return Ok(document);
            }
            match outline.broken.take() {
                Some(_) if has_json_lines(start) => lines(),
                Some(error) => return Err(error),
                None => Format::Json(Layout::of(&outline, options.text(&catalogue::ROWS).as_deref())?),
            }
        }
        Some(b'[') if start[1..].trim_ascii_start().first().is_none_or(|next| b"{[]\"".contains(next)) => lines(),
        _ if has_json_lines(start) => lines(),
        _ if has_text_above_json(start) => {
            let error = Error::input("a comment or a code fence stands above the JSON");
            return Err(error.remedy("JSON allows neither. Remove those lines."));
        }
        _ => Format::Separated(Dialect::sniff(&head)),
    };
    let mut table = Table::new(source, format);
    table.profile()?;
    match options.audit().unwrap_or_else(|| audit_of(&table, options)) {
        Audit::Covariance => Ok(Content::BeliefReport),
        audit => Ok(Content::Table(audit, Box::new(table), outline)),
    }
}

/// Whether whole objects, one a line, follow a first line that is torn or is a title.
fn has_json_lines(head: &[u8]) -> bool {
    let lines = head.split(|&byte| byte == b'\n' || byte == b'\r').filter(|line| !line.is_empty());
    lines.skip(1).take(20).any(|line| line.starts_with(b"{\"") && Tape::default().whole(line).is_some())
}

fn has_text_above_json(head: &[u8]) -> bool {
    let remark =
        |line: &[u8]| line.is_empty() || ["```", "//", "/*", "#"].iter().any(|mark| line.starts_with(mark.as_bytes()));
    let first = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).find(|line| !remark(line));
    matches!(first, Some([b'{' | b'['] | [b'{', b'"', ..] | [b'[', b'{', ..]))
}

fn holds_ghost_records(entry: &Entry) -> bool {
    let ghostly = |key: &String| ["timestamp_ns", "position_error_norm_m", "covariance_trace"].contains(&key.as_str());
    (entry.path == ["report", "records"] || entry.path == ["calibration", "records"])
        && matches!(&entry.shape, Shape::Array { keys, .. } if keys.iter().any(ghostly))
}

fn document(outline: &Outline, options: &Options) -> Option<Content<'static>> {
    let is_object = |key: &str| matches!(outline.get(&[key]), Some(Shape::Object));
    let stopped_in =
        |key: &str| outline.entries.last().is_some_and(|entry| holds_ghost_records(entry) && entry.path[0] == key);
    let versioned = outline.has("schema_version");
    if outline.followed {
        None
    } else if outline.has("credence_version") || (versioned && outline.has("audit")) {
        Some(Content::SavedReport)
    } else if stopped_in("calibration") || (versioned && is_object("calibration")) {
        Some(Content::Artifact)
    } else if let Some(audit) = options.audit() {
        (audit == Audit::Covariance).then_some(Content::BeliefReport)
    } else if stopped_in("report") || (versioned && is_object("report")) {
        Some(Content::BeliefReport)
    } else {
        (["calibration", "sensitivity", "sample_budget", "agreement"].into_iter().filter(|key| is_object(key)).count()
            >= 2)
            .then_some(Content::Study)
    }
}
