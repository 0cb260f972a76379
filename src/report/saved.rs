//! Reopens a saved report or artifact, without its sources.

use super::{Body, Report, SCHEMA_VERSION, SourceInfo, VERSION};
use crate::audit::covariance::Artifact;
use crate::error::{Error, Result};
use crate::import::detect::{Content, detect};
use crate::import::source::Source;
use crate::import::{belief, document};
use crate::options::{Audit, Options};
use serde::de::DeserializeOwned;
use serde_json::Value;

impl Report {
    /// The options under which its release made it.
    pub fn recorded_options(&self) -> Result<Options> {
        Options::from_recorded(&self.options)
            .map_err(|error| Error::input(format!("the report is damaged: its option {}", error.0.cause)))
    }

    /// A report as it was saved. Nothing in it has been checked against a source.
    pub fn reopen(source: &dyn Source, content: &Content<'_>) -> Result<Self> {
        let report = match content {
            Content::Artifact => artifact(source),
            Content::SavedReport => embedded_or_bare(source),
            _ => Err(Error::input("it is not a saved report").remedy("Give the report first, then its sources.")),
        };
        report.map_err(|error| error.in_file(source.name()))
    }
}

fn artifact(source: &dyn Source) -> Result<Report> {
    Ok(Report::new(Body::Covariance(Artifact::from_saved(belief::read_artifact(source)?)?), &Options::default()))
}

fn embedded_or_bare(source: &dyn Source) -> Result<Report> {
    let text = document::text(source)?;
    let inner = (source.name(), text.as_slice());
    if matches!(detect(&inner, &Options::default()), Ok(Content::Artifact)) {
        artifact(&inner)
    } else {
        envelope(document::read(&inner)?)
    }
}

fn field<T: DeserializeOwned>(saved: &Value, key: &str) -> Result<T> {
    let damaged = |cause: String| {
        Error::input(format!("the report is damaged: {cause}")).remedy("Make it again from its sources.")
    };
    let value = saved.get(key).ok_or_else(|| damaged(format!("{key} is missing")))?;
    T::deserialize(value).map_err(|error| damaged(format!("in {key}, {error}")))
}

fn envelope(saved: Value) -> Result<Report> {
    let writer = saved["credence_version"].as_str().unwrap_or("of an unknown version");
    let newer = |what: String| {
        Error::input(format!("{what}; it was written by Credence {writer}, and this is {VERSION}"))
            .remedy("Open it in a newer Credence.")
    };
    if let Some(version) = saved.get("schema_version").filter(|version| **version != SCHEMA_VERSION) {
        return Err(newer(format!(
            "the report's schema_version is {version}, and only \"{SCHEMA_VERSION}\" can be read"
        )));
    }
    field::<String>(&saved, "schema_version")?;
    let unknown =
        newer(format!("the report's audit is {:?}, which is unknown here", field::<String>(&saved, "audit")?));
    let body = match field(&saved, "audit") {
        Ok(Audit::Confidence) => Body::Confidence(field(&saved, "result")?),
        Ok(Audit::AgentLog) => Body::AgentLog(field(&saved, "result")?),
        Ok(Audit::Bias) => Body::Bias(field(&saved, "result")?),
        Ok(Audit::Decay) => Body::Decay(field(&saved, "result")?),
        Ok(Audit::Study) => Body::Study(field(&saved, "result")?),
        Ok(Audit::Plan) => Body::Plan(field(&saved, "result")?),
        Ok(Audit::Covariance) | Err(_) => return Err(unknown),
    };
    let mut report = Report {
        credence_version: field(&saved, "credence_version")?,
        sources: field::<Vec<SourceInfo>>(&saved, "sources")?,
        options: field(&saved, "options")?,
        notices: field(&saved, "notices")?,
        read_as: field(&saved, "read_as")?,
        body,
        pending: false,
        findings: Vec::new(),
        saved: None,
    };
    let mut saved = saved;
    if saved.get("findings").is_some() {
        report.findings = field(&saved, "findings")?;
    } else {
        report.conclude(&report.recorded_options()?);
        add_conclusions(&mut saved, report.to_value());
    }
    Ok(Report { saved: Some(saved), ..report })
}

/// Copies into a report that was saved without conclusions the keys that hold them, and nothing else.
fn add_conclusions(saved: &mut Value, concluded: Value) {
    match (saved, concluded) {
        (Value::Object(saved), Value::Object(concluded)) => {
            for (key, value) in concluded {
                match saved.get_mut(&key) {
                    Some(own) => add_conclusions(own, value),
                    None if ["status", "findings", "verdict", "direction"].contains(&key.as_str()) => {
                        saved.insert(key, value);
                    }
                    None => {}
                }
            }
        }
        (Value::Array(saved), Value::Array(concluded)) => {
            saved.iter_mut().zip(concluded).for_each(|(own, value)| add_conclusions(own, value));
        }
        _ => {}
    }
}
