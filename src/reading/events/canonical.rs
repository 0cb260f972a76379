//! The canonical text of a payload, over which Lodestar takes its hash.

use crate::import::json::{Kind, Node};
use crate::text::surrogate;
use std::borrow::Cow;
use std::cmp::Ordering;

/// Appends the value without white space, with sorted keys, and with JavaScript's numbers and escapes.
pub fn write(node: Node<'_>, text: &mut Vec<u8>) {
    match node.kind() {
        Kind::Null | Kind::True | Kind::False | Kind::Plain => text.extend_from_slice(node.source()),
        Kind::Escaped => string(&node.string().unwrap_or_default(), text),
        Kind::Number | Kind::NotFinite => number(node, text),
        Kind::Array => {
            text.push(b'[');
            for (index, item) in node.items().enumerate() {
                text.extend((index > 0).then_some(b','));
                write(item, text);
            }
            text.push(b']');
        }
        Kind::Object => {
            let mut members: Vec<(Cow<'_, [u8]>, Node<'_>, Node<'_>)> = Vec::with_capacity(8);
            members.extend(node.members().map(|(key, value)| (key.string().unwrap_or_default(), key, value)));
            members.sort_by(|a, b| by_code_units(&a.0, &b.0));
            text.push(b'{');
            for (index, repeats) in members.chunk_by(|a, b| a.0 == b.0).enumerate() {
                let (_, key, value) = repeats[repeats.len() - 1];
                text.extend((index > 0).then_some(b','));
                write(key, text);
                text.push(b':');
                write(value, text);
            }
            text.push(b'}');
        }
    }
}

fn number(node: Node<'_>, text: &mut Vec<u8>) {
    if node.raw().len() < 16 && node.raw().iter().all(u8::is_ascii_digit) {
        return text.extend_from_slice(node.raw());
    }
    match node.number().filter(|value| value.is_finite()) {
        Some(value) => text.extend_from_slice(ryu_js::Buffer::new().format_finite(value + 0.0).as_bytes()),
        None => text.extend_from_slice(b"null"),
    }
}

fn string(mut rest: &[u8], text: &mut Vec<u8>) {
    text.push(b'"');
    while let [byte, after @ ..] = rest {
        let lone = surrogate(rest);
        match (lone, *byte) {
            (None, b'"' | b'\\') => text.extend([b'\\', *byte]),
            (None, 8..=10 | 12 | 13) => text.extend([b'\\', b"btn.fr"[usize::from(byte - 8)]]),
            (None, 0x20..) => text.push(*byte),
            _ => text.extend_from_slice(format!("\\u{:04x}", lone.unwrap_or(u16::from(*byte))).as_bytes()),
        }
        rest = if lone.is_some() { &rest[3..] } else { after };
    }
    text.push(b'"');
}

/// The order of two WTF-8 strings as UTF-16. It differs from byte order only from U+D800 up.
fn by_code_units(a: &[u8], b: &[u8]) -> Ordering {
    match a.iter().zip(b).position(|(a, b)| a != b) {
        None => a.len().cmp(&b.len()),
        Some(at) if a[at] < 0x80 || b[at] < 0x80 => a[at].cmp(&b[at]),
        Some(_) => code_units(a).cmp(&code_units(b)),
    }
}

fn code_units(mut rest: &[u8]) -> Vec<u16> {
    let mut units = Vec::new();
    while let Some(chunk) = rest.utf8_chunks().next() {
        units.extend(chunk.valid().encode_utf16());
        rest = &rest[chunk.valid().len()..];
        let lone = surrogate(rest);
        units.extend(lone.or((!rest.is_empty()).then_some(0xfffd)));
        rest = &rest[if lone.is_some() { 3 } else { chunk.invalid().len() }..];
    }
    units
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::import::json::Tape;

    fn canonical(json: &str) -> String {
        let mut text = Vec::new();
        write(Tape::default().whole(json.as_bytes()).unwrap(), &mut text);
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn numbers_print_as_in_javascript() {
        let written = "[1e21, 1e20, 1e-7, 0.000001, 100.0, -0.0, 1.50, 1e400, 9007199254740993, 15e-8]";
        assert_eq!(
            canonical(written),
            "[1e+21,100000000000000000000,1e-7,0.000001,100,0,1.5,null,9007199254740992,1.5e-7]"
        );
    }

    #[test]
    fn keys_sort_by_code_unit_and_the_last_repeat_wins() {
        let written = r#"{"～": 1, "😀": 2, "9": 3, "10": 4, "\u0039": 5, "\ud83d": 6}"#;
        assert_eq!(canonical(written), r#"{"10":4,"9":5,"\ud83d":6,"😀":2,"～":1}"#);
    }

    #[test]
    fn only_the_needed_escapes_remain() {
        assert_eq!(
            canonical(r#""\/\u00e9\u001F\u000b\u0008\n\"\\\u007f\uD83D\uDE00\uDE00""#),
            "\"/é\\u001f\\u000b\\b\\n\\\"\\\\\u{7f}😀\\ude00\""
        );
    }
}
