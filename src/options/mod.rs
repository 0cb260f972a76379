//! The reviewer's choices. One catalogue gives the command its flags, the page its controls and the
//! report its `options`.

pub mod catalogue;

use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// What a report is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audit {
    Confidence,
    AgentLog,
    Bias,
    Decay,
    Covariance,
    Study,
    Plan,
}

impl Audit {
    pub fn label(self) -> &'static str {
        match self {
            Self::Confidence => "Confidence audit",
            Self::AgentLog => "Agent-log audit",
            Self::Bias => "Bias audit",
            Self::Decay => "Decay audit",
            Self::Covariance => "Covariance audit",
            Self::Study => "Bias detector study",
            Self::Plan => "Probe budget",
        }
    }

    /// The options that this audit takes.
    pub fn specs(self) -> impl Iterator<Item = &'static Spec> {
        catalogue::ALL.iter().copied().filter(move |spec| spec.audits.contains(&self))
    }
}

/// One option. Its flag is its key with hyphens.
pub struct Spec {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    pub audits: &'static [Audit],
    /// Whether a change means reading the files again.
    #[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only the page keeps parsed data"))]
    pub rereads: bool,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Whole {
        min: u64,
        max: u64,
        default: Option<u64>,
    },
    Number {
        min: f64,
        max: f64,
        default: Option<f64>,
    },
    Flag,
    Choice {
        values: &'static [&'static str],
        default: Option<&'static str>,
    },
    Text,
    Column,
    /// A column whose role an empty name turns off.
    OptionalColumn,
    /// Repeatable.
    Columns,
    /// Repeatable `COLUMN=VALUE`.
    Filters,
}

impl Spec {
    pub fn flag(&self) -> String {
        self.key.replace('_', "-")
    }

    pub fn default(&self) -> Value {
        match self.kind {
            Kind::Whole { default, .. } => default.into(),
            Kind::Number { default, .. } => default.into(),
            Kind::Choice { default, .. } => default.into(),
            Kind::Flag => false.into(),
            Kind::Text | Kind::Column | Kind::OptionalColumn => Value::Null,
            Kind::Columns | Kind::Filters => Value::Array(Vec::new()),
        }
    }

    fn parse(&self, texts: &[String]) -> Result<Value> {
        let text = texts.last().map_or("", String::as_str);
        let (value, expected): (Option<Value>, String) = match self.kind {
            Kind::Whole { min, max, .. } => (
                text.trim().parse::<u64>().ok().filter(|value| (min..=max).contains(value)).map(Value::from),
                format!("a whole number from {min} to {max}"),
            ),
            Kind::Number { min, max, .. } => (
                text.trim().parse::<f64>().ok().filter(|value| (min..=max).contains(value)).map(Value::from),
                format!("a number from {min} to {max}"),
            ),
            Kind::Flag => (text.parse::<bool>().ok().map(Value::from), "true or false".into()),
            Kind::Choice { values, .. } => (
                values
                    .iter()
                    .find(|value| value.replace('-', "_") == text.replace('-', "_"))
                    .map(|&value| value.into()),
                format!("one of {}", values.join(", ")),
            ),
            Kind::Text | Kind::Column | Kind::OptionalColumn => return Ok(text.into()),
            Kind::Columns => return Ok(texts.into()),
            Kind::Filters => (texts.iter().all(|text| text.contains('=')).then(|| texts.into()), "COLUMN=VALUE".into()),
        };
        value.ok_or_else(|| Error::usage(format!("--{} must be {expected}, not “{text}”", self.flag())))
    }
}

/// The options that were set, each checked against its [`Spec`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options(BTreeMap<String, Value>);

/// Options as a report holds them: every one that its audit takes, defaults included.
pub type Recorded = BTreeMap<String, Value>;

impl Options {
    /// Sets an option from what was typed. Nothing typed returns it to its default.
    pub fn set(&mut self, spec: &Spec, texts: &[String]) -> Result<()> {
        if texts.is_empty() {
            self.0.remove(spec.key);
        } else {
            self.0.insert(spec.key.to_owned(), spec.parse(texts)?);
        }
        Ok(())
    }

    /// Checks the options of a saved report. Keys that this version does not know are passed over.
    pub fn from_recorded(recorded: &Recorded) -> Result<Self> {
        let mut options = Self::default();
        for spec in catalogue::ALL {
            options.set(spec, &recorded.get(spec.key).map(as_texts).unwrap_or_default())?;
        }
        Ok(options)
    }

    pub fn recorded(&self, audit: Audit) -> Recorded {
        audit.specs().map(|spec| (spec.key.to_owned(), self.value(spec))).collect()
    }

    /// Whether files read under `other` would come out the same under these.
    #[cfg(feature = "web")]
    pub fn reads_like(&self, other: &Self) -> bool {
        catalogue::ALL.iter().filter(|spec| spec.rereads).all(|spec| self.value(spec) == other.value(spec))
    }

    pub fn is_set(&self, spec: &Spec) -> bool {
        self.value(spec) != spec.default()
    }

    fn value(&self, spec: &Spec) -> Value {
        self.0.get(spec.key).cloned().unwrap_or_else(|| spec.default())
    }

    pub fn whole(&self, spec: &Spec) -> u64 {
        self.value(spec).as_u64().unwrap_or_default()
    }

    pub fn number(&self, spec: &Spec) -> f64 {
        self.optional(spec).unwrap_or_default()
    }

    /// A number that has no default.
    pub fn optional(&self, spec: &Spec) -> Option<f64> {
        self.value(spec).as_f64()
    }

    pub fn flag(&self, spec: &Spec) -> bool {
        self.value(spec) == true
    }

    pub fn text(&self, spec: &Spec) -> Option<String> {
        self.texts(spec).pop()
    }

    /// The value as it would be typed.
    pub fn texts(&self, spec: &Spec) -> Vec<String> {
        as_texts(&self.value(spec))
    }

    /// The audit that `--audit` names.
    pub fn audit(&self) -> Option<Audit> {
        serde_json::from_value(self.text(&catalogue::AUDIT)?.replace('-', "_").into()).ok()
    }
}

/// A message with each flag of the command replaced by the label of its control. Quoted names are left alone.
pub fn in_page_words(message: &str) -> String {
    let (mut text, mut rest, mut quoted) = (String::new(), message, false);
    while let Some((before, after)) = rest.split_once("--") {
        quoted = before.chars().fold(quoted, |quoted, c| c == '“' || (quoted && c != '”'));
        let (flag, after) =
            after.split_at(after.find(|c: char| !c.is_ascii_lowercase() && c != '-').unwrap_or(after.len()));
        let label = catalogue::ALL.iter().find(|spec| !quoted && spec.flag() == flag).map(|spec| spec.label);
        text += &label.map_or(format!("{before}--{flag}"), |label| format!("{before}“{label}”"));
        rest = after;
    }
    text + rest
}

pub fn as_texts(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(as_texts).collect(),
        other => vec![other.to_string()],
    }
}

#[cfg(test)]
mod tests {
    use super::catalogue::*;
    use super::*;

    #[test]
    fn a_value_past_its_limit_is_refused_by_name() {
        let error = Options::default().set(&BINS, &["1001".into()]).unwrap_err();
        assert_eq!(error.to_string(), "--bins must be a whole number from 1 to 1000, not “1001”.");
        assert!(Options::default().set(&ALPHA, &["NaN".into()]).is_err());
    }

    #[test]
    fn a_flag_becomes_its_label_unless_a_file_said_it() {
        assert_eq!(
            in_page_words("“a --scale” is odd. --scale changes that."),
            "“a --scale” is odd. “Scale” changes that."
        );
    }

    #[test]
    fn recorded_options_read_back_unchanged() {
        let mut options = Options::default();
        options.set(&SEED, &[u64::MAX.to_string()]).unwrap();
        options.set(&WHERE, &["a=1".into(), "b=".into()]).unwrap();
        options.set(&GAP_THRESHOLD, &["0.30000000000000004".into()]).unwrap();
        let recorded = options.recorded(Audit::Confidence);
        assert_eq!(recorded["bins"], 10);
        assert_eq!(Options::from_recorded(&recorded).unwrap().recorded(Audit::Confidence), recorded);
    }
}
