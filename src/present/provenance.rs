//! The closing section: what was read, how, and with which options.

use super::document::{Block, Cell, Section, Table};
use super::format::count;
use crate::import::log::{ReadAs, Role};
use crate::options::as_texts;
use crate::report::{Body, Report, SourceInfo};

impl Report {
    /// A numeric option as the report recorded it.
    pub(super) fn setting(&self, spec: &crate::options::Spec) -> f64 {
        self.options.get(spec.key).cloned().unwrap_or_else(|| spec.default()).as_f64().unwrap_or_default()
    }
}

pub fn reading(file: &ReadAs) -> String {
    let role = |alike: &[Role]| {
        let columns: Vec<String> = alike.iter().map(|role| format!("“{}”", role.column)).collect();
        format!(
            "{} from {}{}",
            alike[0].role,
            columns.join(", "),
            alike[0].scale.map_or(String::new(), |top| format!(" (0 to {top})"))
        )
    };
    let roles: Vec<String> = file.columns.chunk_by(|a, b| a.role == b.role && a.scale == b.scale).map(role).collect();
    if roles.is_empty() {
        format!("Read as {}.", file.format)
    } else {
        format!("Read as {}: {}.", file.format, roles.join("; "))
    }
}

/// On the live page, a large file's hash comes after its charts.
fn hash(digits: &str) -> String {
    format!("SHA-256 {}", if digits.is_empty() { "still being computed" } else { digits })
}

pub fn section(report: &Report) -> Section<'_> {
    let source = |source: &SourceInfo| {
        let read = report.read_as.iter().find(|file| file.source == source.name).map_or(String::new(), reading);
        (source.name.clone(), format!("{} bytes, {}. {read}", count(source.bytes), hash(&source.sha256)))
    };
    let mut terms: Vec<(String, String)> = report.sources.iter().take(100).map(source).collect();
    let mut blocks = Vec::new();
    if let Body::Covariance(artifact) = &report.body {
        terms = vec![("Belief report".to_owned(), hash(&artifact.source_sha256))];
    } else {
        let shown = |value| Some(as_texts(value).join(", ")).filter(|text| !text.is_empty());
        let options: Vec<String> = report
            .options
            .iter()
            .filter_map(|(key, value)| Some(format!("{} {}", key.replace('_', "-"), shown(value)?)))
            .collect();
        terms.push(("Options and seed".to_owned(), options.join("; ")));
        terms.push(("Computed by".to_owned(), format!("Credence {}", report.credence_version)));
    }
    blocks.push(Block::Terms(terms));
    if report.sources.len() > 100 {
        let row = |source: &&SourceInfo| vec![Cell::text(&source.name), Cell::text(&source.sha256)];
        blocks.push(Block::Table(Table::of("All sources", &["File", "SHA-256"], &report.sources, row)));
    }
    Section { id: "sources", title: "Sources and options", blocks }
}
