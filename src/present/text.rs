//! The user's text, made fit to show or to name a file.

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

/// A title as the stem of a file name.
pub fn file_stem(title: &str) -> String {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(10);
    let stem: String = words.collect::<Vec<_>>().join("-").to_ascii_lowercase().chars().take(80).collect();
    if stem.is_empty() { "report".to_owned() } else { stem }
}
