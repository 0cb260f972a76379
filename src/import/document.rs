//! Reads a JSON document whole: a published study, or a saved report, bare or inside its HTML.

use super::source::{Source, open_text};
use crate::error::{Error, Result};
use serde_json::Value;
use std::io::Read;

/// What opens the inert copy of the report in an exported HTML file.
pub const EMBEDDED: &str = r#"<script type="application/json" id="credence-report">"#;
const LIMIT: u64 = 1 << 30;

pub fn read(source: &dyn Source) -> Result<Value> {
    serde_json::from_slice(&text(source)?).map_err(|error| {
        let cause = if error.is_eof() { "it is cut off".to_owned() } else { format!("it is damaged: {error}") };
        Error::input(cause).remedy("Copy or export it again.")
    })
}

/// The JSON text of the document.
pub fn text(source: &dyn Source) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    open_text(source)?.take(LIMIT + 1).read_to_end(&mut text)?;
    if text.len() as u64 > LIMIT {
        return Err(Error::input("it is past the limit of 1 GiB for a saved report"));
    }
    if !text.trim_ascii_start().starts_with(b"<") {
        return Ok(text);
    }
    let start = memchr::memmem::find(&text, EMBEDDED.as_bytes()).ok_or_else(|| {
        Error::input("it is an HTML page without a Credence report inside").remedy(
            "Use the data behind it. A covariance page with many records leaves its artifact out: use the JSON file.",
        )
    })?;
    let rest = &text[start + EMBEDDED.len()..];
    Ok(rest[..memchr::memmem::find(rest, b"</script>").unwrap_or(rest.len())].to_vec())
}
