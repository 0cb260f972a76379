//! Gives a report its verdicts and findings. They follow from its figures and options alone, so a
//! report saved without them can get them when it is opened.

use super::{Body, Report};
use crate::audit::confidence::verdict::Judge;
use crate::audit::finding::{self, Tone};
use crate::audit::{agent_log, bias, confidence, decay, error_bars, study};
use crate::options::Options;
use crate::options::catalogue::{AgentLogOptions, BiasOptions, DecayOptions, PlanOptions};
use serde_json::Value;

impl Report {
    pub(super) fn conclude(&mut self, options: &Options) {
        self.findings = finding::worst_first(match &mut self.body {
            Body::Confidence(result) => confidence::conclude(result, &options.typed()),
            Body::ErrorBars(result) => error_bars::findings(result, &options.typed()),
            Body::AgentLog(log) => {
                Judge::of(&options.typed::<AgentLogOptions>().confidence()).judge(&mut log.series);
                agent_log::findings::all(log)
            }
            Body::Bias(result) => bias::findings::all(result, options.typed::<BiasOptions>().alpha),
            Body::Decay(result) => decay::findings::all(result, options.typed::<DecayOptions>().min_conversations),
            Body::Study(result) => study::findings::of_study(result),
            Body::Plan(plan) => study::findings::of_plan(plan, options.typed::<PlanOptions>().beta),
            Body::Covariance(_) => Vec::new(),
        });
    }

    /// The worst tone among the findings. The covariance audit only describes, and has none.
    pub fn status(&self) -> Option<Tone> {
        (!matches!(self.body, Body::Covariance(_))).then(|| finding::status(&self.findings))
    }
}

/// Copies the keys that hold conclusions, and no others, from one report's JSON into another's.
pub(super) fn copy_conclusions(into: &mut Value, concluded: Value) {
    match (into, concluded) {
        (Value::Object(into), Value::Object(concluded)) => {
            // Other audits have a `verdict` and a `status` that are figures of their own.
            let keys: &[&str] = if concluded.contains_key("schema_version") {
                &["status", "findings"]
            } else if concluded.contains_key("ece_floor") {
                &["verdict"]
            } else {
                &[]
            };
            for (key, value) in concluded {
                if keys.contains(&key.as_str()) {
                    into.insert(key, value);
                } else if let Some(own) = into.get_mut(&key) {
                    copy_conclusions(own, value);
                }
            }
        }
        (Value::Array(into), Value::Array(concluded)) => {
            into.iter_mut().zip(concluded).for_each(|(own, value)| copy_conclusions(own, value));
        }
        _ => {}
    }
}
