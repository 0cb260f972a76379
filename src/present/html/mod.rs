//! The one place where text becomes markup.

mod blocks;
#[cfg(feature = "web")]
pub mod live;
pub mod page;
pub mod seal;
mod table;

use super::document::{Document, Finding, Tone};
use super::format::{count, shortened};
use crate::import::notice::Notice;
use crate::options::in_page_words;
use crate::report::Report;

/// Text with control and direction characters spelled out, so that a name cannot hide or reorder anything.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
                shown.extend(character.escape_unicode())
            }
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

/// Text that is safe in an element or a quoted attribute.
pub fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// Writes blocks as HTML. On the live page each interactive part carries its path in the document.
#[derive(Clone, Copy)]
struct Writer {
    live: bool,
}

/// A link that saves `content` without any script.
fn data_link(label: &str, name: &str, media: &str, content: &str) -> String {
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b".,-_:".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    let content: String = content.bytes().map(encode).collect();
    format!(
        r#"<a class="tool" download="{}" href="data:{media};charset=utf-8,{content}">{}</a>"#,
        escape(name),
        escape(label)
    )
}

/// A title as the stem of a file name.
pub fn file_stem(title: &str) -> String {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(10);
    let stem: String = words.collect::<Vec<_>>().join("-").to_ascii_lowercase().chars().take(80).collect();
    if stem.is_empty() { "report".to_owned() } else { stem }
}

impl Tone {
    fn class(self) -> &'static str {
        match self {
            Self::Ok => "good",
            Self::Problem => "problem",
            Self::Unknown => "unknown",
            Self::Note => "neutral",
        }
    }
}

fn findings(findings: &[Finding]) -> String {
    let item = |finding: &Finding| {
        format!(
            r#"<li class="{}"><strong>{}</strong> {}</li>"#,
            finding.tone.class(),
            escape(&finding.lead),
            escape(finding.detail())
        )
    };
    format!(r#"<ul class="findings">{}</ul>"#, findings.iter().map(item).collect::<String>())
}

fn notice(notice: &Notice, names_source: bool, has_controls: bool) -> String {
    // Where rows share a line, their numbers say more than the line's.
    let by_row = !notice.rows.is_empty()
        && (notice.lines.is_empty() || notice.lines.iter().zip(&notice.rows).any(|(line, row)| line < row));
    let (unit, places) = if by_row { ("Row", &notice.rows) } else { ("Line", &notice.lines) };
    let list = places.iter().map(u64::to_string).collect::<Vec<_>>().join(", ");
    let places = match places.len() as u64 {
        0 => String::new(),
        1 => format!(" {unit} {list}."),
        listed => format!(" {unit}s {list}{}.", if notice.count > listed { " and more" } else { "" }),
    };
    let source = notice.source.as_ref().filter(|_| names_source).map_or(String::new(), |source| format!("{source}: "));
    let message = if has_controls { in_page_words(&notice.message) } else { notice.message.clone() };
    format!("<li>{}</li>", escape(&format!("{source}{message}{places}")))
}

fn notices(report: &Report, has_controls: bool) -> String {
    let items: Vec<String> =
        report.notices.iter().take(200).map(|one| notice(one, report.sources.len() > 1, has_controls)).collect();
    let (shown, rest) = items.split_at(if items.len() > 4 { 3 } else { items.len() });
    let more = format!(
        "<details><summary>{} more notices</summary><ul>{}</ul></details>",
        count(report.notices.len() - shown.len()),
        rest.concat()
    );
    if items.is_empty() {
        String::new()
    } else {
        format!(
            r#"<div class="notices" role="note"><ul>{}</ul>{}</div>"#,
            shown.concat(),
            if rest.is_empty() { "" } else { &more }
        )
    }
}

/// What a report is of, for its heading.
pub fn subject(report: &Report) -> String {
    super::format::join(report.sources.iter().map(|source| shortened(&source.name, 60)))
}

impl Writer {
    /// The findings and notices, then each section.
    fn parts(self, document: &Document<'_>, report: &Report) -> Vec<String> {
        let sections = document.sections.iter().enumerate().map(|(index, section)| {
            format!(
                r#"<section id="{}"><h3>{}</h3>{}</section>"#,
                section.id,
                escape(section.title),
                self.blocks(&section.blocks, &index.to_string())
            )
        });
        [findings(&document.findings) + &notices(report, self.live)].into_iter().chain(sections).collect()
    }
}
