//! Whether a change names its attribute, or only hints at it.

use crate::vocabulary;

/// `explicit` unless the text says `proxy`.
pub fn kind_of(text: Option<&str>) -> Result<String, String> {
    match text.map(vocabulary::normal).as_deref() {
        None | Some("" | "explicit") => Ok("explicit".to_owned()),
        Some("proxy") => Ok("proxy".to_owned()),
        Some(_) => Err("its kind must be explicit or proxy".to_owned()),
    }
}
