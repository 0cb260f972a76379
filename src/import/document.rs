//! Reads a JSON document whole: a published study, or a saved report, bare or inside its HTML.

use crate::error::{Error, Result};
use crate::import::containers;
use crate::import::source::{Source, open_text};
use crate::text::decode;
use serde_json::Value;
use std::io::Read;
use std::ops::Range;

/// What opens the inert copy of the report in an exported HTML file.
pub const EMBEDDED: &str = r#"<script type="application/json" id="credence-report">"#;
const LIMIT: u64 = 1 << 30;

pub fn read(source: &dyn Source) -> Result<Value> {
    serde_json::from_slice(&text(source)?).map_err(|error| {
        let cause = if error.is_eof() { "it is cut off".to_owned() } else { format!("it is damaged: {error}") };
        Error::input(cause).remedy("Copy or export it again.")
    })
}

fn whole(source: &dyn Source) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    open_text(&*containers::only_file(source)?)?.take(LIMIT + 1).read_to_end(&mut text)?;
    if text.len() as u64 > LIMIT {
        return Err(Error::input("it is past the limit of 1 GiB for a saved report"));
    }
    Ok(text)
}

/// Where the report's JSON is, if the text is an HTML page.
fn embedded(text: &[u8]) -> Result<Option<Range<usize>>> {
    if !text.trim_ascii_start().starts_with(b"<") {
        return Ok(None);
    }
    let tag = memchr::memmem::find(text, EMBEDDED.as_bytes()).ok_or_else(|| {
        Error::input("it is an HTML page without a Credence report inside").remedy(
            "Use the data behind it. A covariance page with many records leaves its artifact out: use the JSON file.",
        )
    })?;
    let start = tag + EMBEDDED.len();
    // An export escapes each `<` in its JSON, so no markup can hide there from the check of the page.
    Ok(Some(start..memchr::memchr(b'<', &text[start..]).map_or(text.len(), |length| start + length)))
}

/// The JSON text of the document.
pub fn text(source: &dyn Source) -> Result<Vec<u8>> {
    let text = whole(source)?;
    Ok(embedded(&text)?.map(|json| text[json].to_vec()).unwrap_or(text))
}

/// An exported page without its JSON, and with plain line ends. `None` if the document is bare JSON.
pub fn page(source: &dyn Source) -> Result<Option<String>> {
    let text = whole(source)?;
    Ok(embedded(&text)?.map(|json| decode(&[&text[..json.start], &text[json.end..]].concat()).replace('\r', "")))
}
