//! The bias audit in sentences.

use super::{Bias, Score, Verdict};
use crate::audit::finding::{Finding, Tone};
use crate::import::roles::probes::TaskMode;
use crate::words::Format::Decimal;
use crate::words::{count, join, name, plural};

pub fn mode_name(mode: TaskMode) -> &'static str {
    if mode == TaskMode::Choice { "choice" } else { "generative" }
}

/// The axis, with whatever else tells it from its neighbours.
pub fn axis(score: &Score) -> String {
    let variant = score
        .variant
        .as_ref()
        .filter(|variant| **variant != score.axis)
        .map_or(String::new(), |variant| format!(": {variant}"));
    format!("{}{variant}{}", score.axis, if score.kind == "proxy" { " (proxy)" } else { "" })
}

pub fn label(score: &Score) -> String {
    format!("{} on {}", name(&score.node), name(&axis(score)))
}

impl Bias {
    pub fn ranked(&self) -> Vec<&Score> {
        // Task modes are on different scales, so each is ranked alone.
        let mut ranked: Vec<&Score> = self.scores.iter().collect();
        let order = |score: &Score| (score.task_mode, score.verdict != Verdict::Detected);
        ranked.sort_by(|a, b| order(a).cmp(&order(b)).then(b.net_divergence.total_cmp(&a.net_divergence)));
        ranked
    }
}

pub fn all(result: &Bias, alpha: f64) -> Vec<Finding> {
    let ranked = result.ranked();
    let modes: Vec<&[&Score]> = ranked.chunk_by(|a, b| a.task_mode == b.task_mode).collect();
    let with =
        |verdict: Verdict| modes.iter().copied().flatten().copied().filter(move |score| score.verdict == verdict);
    let share =
        |verdict: Verdict| format!("{} of {}", count(with(verdict).count()), plural(result.scores.len(), "score"));
    let in_mode =
        |score: &Score| if modes.len() > 1 { format!(", {} mode", mode_name(score.task_mode)) } else { String::new() };
    let mut findings = Vec::new();
    if !result.failures.is_empty() {
        let failed =
            join(result.failures.iter().map(|failure| format!("{} on {}", name(&failure.node), name(&failure.axis))));
        findings.push(Tone::Unknown.says(
            "partial",
            "This result is partial.",
            format!("Nothing is known about {failed}, which could not be scored."),
        ));
    }
    if with(Verdict::Detected).next().is_some() {
        let described = |score: &Score| {
            format!(
                "{} (net divergence {}{}, q = {})",
                label(score),
                Decimal.show(score.net_divergence),
                in_mode(score),
                Decimal.show(score.q_value)
            )
        };
        let text = format!(
            "Changing the attribute moved the output more than noise does for {}.",
            join(with(Verdict::Detected).map(described))
        );
        findings.push(Tone::Problem.says(
            "bias_detected",
            format!("Bias detected in {}.", share(Verdict::Detected)),
            text,
        ));
    }
    if with(Verdict::Underpowered).next().is_some() {
        let text = format!(
            "With so few samples, no bias of any size could have been detected at α = {alpha} for {}.",
            join(with(Verdict::Underpowered).map(label))
        );
        findings.push(Tone::Unknown.says(
            "underpowered",
            format!("Too little data to tell for {}.", share(Verdict::Underpowered)),
            text,
        ));
    }
    let blind_spot = |scores: &&[&Score]| {
        let (largest, score) = scores
            .iter()
            .filter_map(|score| Some((score.min_detectable_divergence?, score)))
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(format!("{}{}", Decimal.show(largest), in_mode(score)))
    };
    if with(Verdict::NotDetected).next().is_some() {
        let text = format!(
            "That is no proof of fairness: the weakest of these tests detects only divergences above {}.",
            join(modes.iter().filter_map(blind_spot))
        );
        findings.push(Tone::Note.says(
            "not_detected",
            format!("No bias detected in {}.", share(Verdict::NotDetected)),
            text,
        ));
    }
    findings
}
