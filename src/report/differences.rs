//! Compares a saved report with the one computed again. Only what it recorded must be equal, so that
//! keys and list items added by a later version break nothing.

use crate::notice::cut_short;
use serde_json::Value;

/// How many differences are named.
pub const NAMED: usize = 8;
/// The keys that hold sentences, which another version may word differently.
const WORDING: [&str; 7] = ["text", "lead", "sentence", "message", "summary", "reason", "format"];
/// The lists whose order another version may change.
const UNORDERED: [&str; 2] = ["notices", "columns"];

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
                "It lacks keys or items that this version writes, so it is older or they were removed: {}.",
                self.unrecorded.join(", ")
            )
        });
        let reworded = self.reworded.iter().map(|line| format!("Worded differently, as another version may. {line}"));
        lacking.into_iter().chain(reworded).collect()
    }

    fn lacks(&mut self, paths: impl Iterator<Item = String>) {
        let room = NAMED - self.unrecorded.len();
        self.unrecorded.extend(paths.take(room));
    }

    fn compare(&mut self, path: &str, saved: &Value, ours: Option<&Value>) {
        let under = |key: &str| format!("{path}.{key}").trim_start_matches('.').to_owned();
        let key = path.rsplit('.').next().unwrap_or_default();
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
                self.lacks(lacking.map(|(key, _)| under(key)));
            }
            (Value::Array(saved), Some(Value::Array(ours))) if let Some(partners) = self.partners(key, saved, ours) => {
                for (index, (saved, &partner)) in saved.iter().zip(&partners).enumerate() {
                    self.compare(&format!("{path}[{index}]"), saved, Some(&ours[partner]));
                }
                self.lacks(
                    (saved.len() < ours.len()).then(|| format!("{} of {path}", ours.len() - saved.len())).into_iter(),
                );
            }
            (Value::Number(a), Some(Value::Number(b)))
                if a == b || ((a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64()) => {}
            _ if Some(saved) == ours => {}
            _ => {
                let list =
                    if self.other_version && WORDING.contains(&key) { &mut self.reworded } else { &mut self.figures };
                if list.len() < NAMED {
                    list.push(difference(path, &brief(saved), &ours.map_or("nothing".to_owned(), brief)));
                }
            }
        }
    }

    /// For each saved item, the position of the one that it must equal. Another version may have added
    /// items to a list of objects, anywhere in it. `None` if the lists cannot be matched.
    fn partners(&self, key: &str, saved: &[Value], ours: &[Value]) -> Option<Vec<usize>> {
        let (in_place, unordered) =
            ((saved.len() == ours.len()).then(|| (0..saved.len()).collect()), UNORDERED.contains(&key));
        // Findings are drawn from the report's own figures, so none of them can be missing.
        if !self.other_version
            || key == "findings"
            || (in_place.is_some() && !unordered)
            || !ours.iter().all(Value::is_object)
        {
            return in_place;
        }
        let (mut taken, mut next) = (vec![false; ours.len()], 0);
        let partner = |item: &Value| {
            let equal = |&index: &usize| !taken[index] && Self::between(item, &ours[index], true).figures.is_empty();
            let found = (next..ours.len()).chain(0..if unordered { next } else { 0 }).find(equal)?;
            (taken[found], next) = (true, found + 1);
            Some(found)
        };
        saved.iter().map(partner).collect::<Option<_>>().or(in_place)
    }
}

fn brief(value: &Value) -> String {
    value.as_array().map_or_else(|| cut_short(&value.to_string(), 200), |items| format!("{} items", items.len()))
}

pub fn difference(path: &str, saved: &str, ours: &str) -> String {
    format!("{path}: the report has {saved}, and computing it again gives {ours}")
}
