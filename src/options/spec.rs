//! What an option is. Its one definition gives the command a flag, the page a control, the report an
//! entry in `options`, and an audit a typed field.

use crate::error::{Error, Result};
use serde_json::Value;

/// One option. Its flag is its key with hyphens.
pub struct Spec {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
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
    /// A number up to 1, which may also be typed as a percentage: 0.8, 80% or 80.
    Share {
        min: f64,
        max: f64,
        default: Option<f64>,
    },
    Flag,
    Choice {
        values: &'static [&'static str],
        default: Option<&'static str>,
    },
    /// Repeatable.
    Choices(&'static [&'static str]),
    Text,
    Column,
    /// A column whose role an empty name turns off.
    OptionalColumn,
    /// Repeatable.
    Columns,
    /// Repeatable conditions, such as `COLUMN=VALUE` or `COLUMN<VALUE`.
    Filters,
    /// Repeatable `FILE:OPTION=VALUE`.
    FileSettings,
}

pub const fn whole(min: u64, max: u64, default: u64) -> Kind {
    Kind::Whole { min, max, default: Some(default) }
}

pub const fn number(min: f64, max: f64, default: f64) -> Kind {
    Kind::Number { min, max, default: Some(default) }
}

pub const fn share(min: f64, max: f64, default: f64) -> Kind {
    Kind::Share { min, max, default: Some(default) }
}

/// A choice whose first value is the default.
pub const fn choice(values: &'static [&'static str]) -> Kind {
    Kind::Choice { values, default: Some(values[0]) }
}

/// A choice that is made from the file unless it is set.
pub const fn detected(values: &'static [&'static str]) -> Kind {
    Kind::Choice { values, default: None }
}

/// Defines options, each as `CONSTANT "key" "Label", kind, "Help";`.
macro_rules! specs {
    ($($name:ident $key:literal $label:literal, $kind:expr, $help:literal;)*) => {
        $(pub const $name: Spec = Spec { key: $key, label: $label, help: $help, kind: $kind };)*
    };
}

/// Defines the struct that an audit takes, each field as `name: Type = CONSTANT`. The audit's list of
/// options is read from it.
macro_rules! audit_options {
    (pub struct $name:ident { $($field:ident: $type:ty = $spec:ident,)* }) => {
        #[derive(Clone, PartialEq)]
        pub struct $name {
            $(pub $field: $type,)*
        }

        impl $name {
            pub const SPECS: &[&Spec] = &[$(&$spec),*];
        }

        impl From<&Settings> for $name {
            fn from(settings: &Settings) -> Self {
                Self { $($field: settings.typed(&$spec),)* }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::from(&Settings::default())
            }
        }
    };
}

pub(super) use {audit_options, specs};

/// The values of the options that were set, by key. Each has been checked against its [`Spec`].
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Settings(pub(super) std::collections::BTreeMap<String, Value>);

impl Settings {
    pub(super) fn value(&self, spec: &Spec) -> Value {
        self.0.get(spec.key).cloned().unwrap_or_else(|| spec.default())
    }

    pub(super) fn typed<T: serde::de::DeserializeOwned + Default>(&self, spec: &Spec) -> T {
        let value = serde_json::from_value(self.value(spec));
        debug_assert!(value.is_ok(), "the field for --{} has the wrong type", spec.flag());
        value.unwrap_or_default()
    }
}

impl Spec {
    pub fn flag(&self) -> String {
        self.key.replace('_', "-")
    }

    pub fn default(&self) -> Value {
        match self.kind {
            Kind::Whole { default, .. } => default.into(),
            Kind::Number { default, .. } | Kind::Share { default, .. } => default.into(),
            Kind::Choice { default, .. } => default.into(),
            Kind::Flag => false.into(),
            Kind::Text | Kind::Column | Kind::OptionalColumn => Value::Null,
            Kind::Choices(_) | Kind::Columns | Kind::Filters | Kind::FileSettings => Value::Array(Vec::new()),
        }
    }

    pub(super) fn parse(&self, texts: &[String]) -> Result<Value> {
        let mut text = texts.last().map_or("", String::as_str);
        let (value, expected): (Option<Value>, String) = match self.kind {
            Kind::Whole { min, max, .. } => (
                text.trim().parse::<u64>().ok().filter(|value| (min..=max).contains(value)).map(Value::from),
                format!("a whole number from {min} to {max}"),
            ),
            Kind::Number { min, max, .. } => (
                text.trim().parse::<f64>().ok().filter(|value| (min..=max).contains(value)).map(Value::from),
                format!("a number from {min} to {max}"),
            ),
            Kind::Share { min, max, .. } => (
                parse_share(text).filter(|value| (min..=max).contains(value)).map(Value::from),
                format!("a share from {min} to {max}, or that as a percentage"),
            ),
            Kind::Flag => (text.parse::<bool>().ok().map(Value::from), "true or false".into()),
            Kind::Choice { values, .. } => {
                (chosen(values, text).map(Value::from), format!("one of {}", values.join(", ")))
            }
            Kind::Choices(values) => {
                text = texts.iter().find(|text| chosen(values, text).is_none()).map_or(text, String::as_str);
                let all: Option<Vec<&str>> = texts.iter().map(|text| chosen(values, text)).collect();
                (all.map(Value::from), format!("one of {}", values.join(", ")))
            }
            Kind::Text | Kind::Column | Kind::OptionalColumn => return Ok(text.into()),
            Kind::Columns | Kind::FileSettings => return Ok(texts.into()),
            Kind::Filters => {
                let odd = texts.iter().find(|text| !text.contains(['=', '<', '>']));
                text = odd.map_or(text, String::as_str);
                (odd.is_none().then(|| texts.into()), "COLUMN=VALUE, or the same with !=, <, <=, > or >=".into())
            }
        };
        value.ok_or_else(|| Error::usage(format!("--{} must be {expected}, not “{text}”", self.flag())))
    }
}

fn chosen(values: &[&'static str], text: &str) -> Option<&'static str> {
    values.iter().copied().find(|value| value.replace('-', "_") == text.replace('-', "_"))
}

/// A number with a percent sign, or of 2 or more, is a percentage. One between 1 and 2 is more likely a slip.
fn parse_share(text: &str) -> Option<f64> {
    let digits = text.trim().trim_end_matches('%').trim_end();
    let value: f64 = digits.parse().ok()?;
    // Shifting the exponent, where dividing would not, gives exactly the double nearest to the share.
    if text.contains('%') || value >= 2.0 { format!("{digits}e-2").parse().ok() } else { Some(value) }
}

/// A value as it would be typed.
pub fn as_texts(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(as_texts).collect(),
        other => vec![other.to_string()],
    }
}
