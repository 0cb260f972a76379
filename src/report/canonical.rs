//! Canonical JSON: keys sorted, two-space indent, a closing newline.

use serde::Serialize;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// The value is first written compactly and then laid out one level at a time, since a whole tree of
/// a long report would take ten times the memory of its text.
pub fn json(value: &impl Serialize) -> serde_json::Result<String> {
    let compact = serde_json::to_string(value)?;
    let mut text = String::with_capacity(compact.len() * 2);
    lay_out(&compact, 0, &mut text)?;
    text.push('\n');
    Ok(text)
}

fn lay_out(compact: &str, depth: usize, text: &mut String) -> serde_json::Result<()> {
    let members: Vec<(Option<String>, &RawValue)> = match compact.as_bytes() {
        [b'{', _, _, ..] => {
            let sorted: BTreeMap<String, &RawValue> = serde_json::from_str(compact)?;
            sorted.into_iter().map(|(key, value)| (Some(key), value)).collect()
        }
        [b'[', _, _, ..] => {
            serde_json::from_str::<Vec<&RawValue>>(compact)?.into_iter().map(|item| (None, item)).collect()
        }
        _ => {
            text.push_str(compact);
            return Ok(());
        }
    };
    let new_line =
        |text: &mut String, depth: usize| text.extend(["\n"].into_iter().chain(std::iter::repeat_n("  ", depth)));
    for (index, (key, value)) in members.into_iter().enumerate() {
        text.push_str(if index == 0 { &compact[..1] } else { "," });
        new_line(text, depth + 1);
        if let Some(key) = key {
            text.extend([serde_json::to_string(&key)?.as_str(), ": "]);
        }
        lay_out(value.get(), depth + 1, text)?;
    }
    new_line(text, depth);
    text.push_str(&compact[compact.len() - 1..]);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_pretty_form_of_the_sorted_tree() {
        #[derive(Serialize)]
        struct Unsorted {
            z: Vec<Vec<f64>>,
            a: BTreeMap<&'static str, Option<u8>>,
            m: BTreeMap<u8, u8>,
        }
        let value = Unsorted {
            z: vec![vec![], vec![1.0, 1e-7]],
            a: [("é\"\n", None), ("[", Some(1))].into(),
            m: BTreeMap::new(),
        };
        assert_eq!(json(&value).unwrap(), format!("{:#}\n", serde_json::to_value(&value).unwrap()));
    }
}
