//! Compares a saved report with the one computed again. Only the keys that it recorded must be equal,
//! so that keys added by a later version break nothing.

use crate::import::notice::cut_short;
use serde_json::Value;

/// How many differences are named.
pub const NAMED: usize = 8;
/// The keys that hold sentences, which another version may word differently.
const WORDING: [&str; 7] = ["text", "lead", "sentence", "message", "summary", "reason", "format"];

/// The first few of each kind.
#[derive(Default)]
pub struct Differences {
    pub figures: Vec<String>,
    reworded: Vec<String>,
    unrecorded: Vec<String>,
    other_version: bool,
}

impl Differences {
    pub fn between(saved: &Value, ours: &Value, other_version: bool) -> Self {
        let mut found = Self { other_version, ..Self::default() };
        found.compare("", saved, Some(ours));
        found
    }

    /// What an older version would explain. Removing a key or rewording a sentence by hand looks the
    /// same, so the reviewer is told.
    pub fn caveats(&self) -> Vec<String> {
        let lacking = (!self.unrecorded.is_empty()).then(|| {
            format!(
                "It lacks keys that this version writes, so it is older or they were removed: {}.",
                self.unrecorded.join(", ")
            )
        });
        let reworded = self.reworded.iter().map(|line| format!("Worded differently, as another version may. {line}"));
        lacking.into_iter().chain(reworded).collect()
    }

    fn compare(&mut self, path: &str, saved: &Value, ours: Option<&Value>) {
        let under = |key: &str| format!("{path}.{key}").trim_start_matches('.').to_owned();
        match (saved, ours) {
            _ if self.figures.len() >= NAMED => {}
            (Value::Object(saved), Some(Value::Object(ours))) => {
                // The result's own figures are named before anything in the envelope.
                let mut members: Vec<_> = saved.iter().collect();
                members.sort_by_key(|(key, value)| {
                    (*key != "result" && *key != "overall", value.is_array() || value.is_object())
                });
                members.into_iter().for_each(|(key, value)| self.compare(&under(key), value, ours.get(key)));
                let lacking = ours.iter().filter(|(key, value)| !value.is_null() && !saved.contains_key(*key));
                let room = NAMED - self.unrecorded.len();
                self.unrecorded.extend(lacking.take(room).map(|(key, _)| under(key)));
            }
            (Value::Array(saved), Some(Value::Array(ours))) if saved.len() == ours.len() => {
                for (index, (saved, ours)) in saved.iter().zip(ours).enumerate() {
                    self.compare(&format!("{path}[{index}]"), saved, Some(ours));
                }
            }
            (Value::Number(a), Some(Value::Number(b)))
                if a == b || ((a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64()) => {}
            _ if Some(saved) == ours => {}
            _ => {
                let wording = self.other_version && path.rsplit('.').next().is_some_and(|key| WORDING.contains(&key));
                let list = if wording { &mut self.reworded } else { &mut self.figures };
                if list.len() < NAMED {
                    list.push(difference(path, &brief(saved), &ours.map_or("nothing".to_owned(), brief)));
                }
            }
        }
    }
}

fn brief(value: &Value) -> String {
    value.as_array().map_or_else(|| cut_short(&value.to_string(), 200), |items| format!("{} items", items.len()))
}

pub fn difference(path: &str, saved: &str, ours: &str) -> String {
    format!("{path}: the report has {saved}, and computing it again gives {ours}")
}
