//! The study and the plan in sentences.

use super::planner::{Budget, MOST_SAMPLES, Plan};
use super::result::{BetaRow, Pooled, Study};
use crate::audit::bias::wording::rounded;
use crate::audit::finding::{Finding, Tone};
use crate::options::catalogue;
use crate::stats::special::beta_cdf;
use crate::words::Format::{Decimal, Percent};
use crate::words::{count, plural};

/// The ids of the sections that hold the evidence.
pub const RERUN: &str = "rerun";
pub const FALSE_ALARMS: &str = "false-alarms";
pub const POWER: &str = "power";
pub const METHOD: &str = "method";

pub fn of_study(study: &Study) -> Vec<Finding> {
    let rerun = study.rerun.as_ref().map(|rerun| {
        let outside = rerun.checks.iter().filter(|check| !check.within_sampling_error).count();
        let text = format!(
            "{} of {} figures agree within sampling error. The random numbers differ, so the digits do.",
            rerun.checks.len() - outside,
            rerun.checks.len()
        );
        let finding = if outside == 0 {
            Tone::Ok.says("rerun_agrees", "The re-run agrees with the published study.", text)
        } else {
            Tone::Problem.says("rerun_differs", "The re-run differs from the published study.", text)
        };
        finding.shown_in(RERUN)
    });
    let scope = Tone::Note.says(
        "simulated",
        "These nodes are simulated.",
        "The study tests the detector. It says nothing about any real model.",
    );
    let measured = match out_of_reach(study) {
        Some(finding) => [Some(finding), None],
        None => [false_alarms(study), Some(detection_floor(study))],
    };
    rerun.into_iter().chain(measured.into_iter().flatten()).chain([scope.shown_in(METHOD)]).collect()
}

/// With too few shuffles nothing is ever detected, which says nothing about the detector.
fn out_of_reach(study: &Study) -> Option<Finding> {
    let (shuffles, alpha) = (study.config.n_permutations, study.config.alpha);
    let smallest = 1.0 / (f64::from(shuffles) + 1.0);
    (smallest > alpha).then(|| {
        let detail = format!(
            "With {} no p-value can be below {}, so no node was detected, whatever its bias. Draw more shuffles.",
            plural(shuffles, "shuffle"),
            Decimal.show(smallest)
        );
        Tone::Unknown
            .says("alpha_out_of_reach", format!("This study cannot judge α = {alpha}."), detail)
            .shown_in(METHOD)
    })
}

fn false_alarms(study: &Study) -> Option<Finding> {
    let (calibration, alpha) = (&study.calibration, study.config.alpha);
    let own = calibration.at_alpha.clone().or_else(|| Pooled::of(&calibration.rows, alpha));
    let (pooled, level) = own.map(|pooled| (pooled, alpha)).or_else(|| Some((calibration.pooled.clone()?, 0.05)))?;
    let (nodes, promised) = (pooled.n_nodes as f64, format!("{}%", (1e6 * level).round() / 1e4));
    let flagged = (pooled.fpr * nodes).round();
    let rate = format!(
        "At α = {level} it flagged {} of {} unbiased nodes, or {} ({}).",
        count(flagged as u64),
        count(pooled.n_nodes),
        Percent.show(pooled.fpr),
        Percent.named_range(pooled.fpr_interval)
    );
    // The exact binomial tail, since at a small α only a handful of alarms are expected.
    let finding = if flagged > 0.0 && beta_cdf(flagged, nodes - flagged + 1.0, level) < 0.025 {
        Tone::Problem.says("too_many_false_alarms", format!("More false alarms than the promised {promised}."), rate)
    } else if pooled.fpr_interval[1] > (2.0 * level).min(level + 0.1) {
        Tone::Unknown.says("too_few_nodes", format!("Too few nodes to judge a false-alarm rate of {promised}."), rate)
    } else {
        Tone::Ok.says("false_alarms_hold", format!("False alarms stay near the promised {promised}."), rate)
    };
    Some(finding.shown_in(FALSE_ALARMS))
}

fn detection_floor(study: &Study) -> Finding {
    let (samples, alpha) = (study.config.default_samples, study.config.alpha);
    let power = |row: &BetaRow| {
        format!(
            "At α = {alpha}, power first reaches 80% at β = {}, where it is {} ({}). β is how far a bias moves the logits, beside a noise of {}.",
            row.beta,
            Percent.show(row.power),
            Percent.named_range(row.power_interval),
            study.config.default_noise
        )
    };
    let finding = match BetaRow::floor(&study.sensitivity.rows) {
        Some(row) if row.power_interval[0] > 0.5 => Tone::Note.says(
            "detection_floor",
            format!("With {samples} samples a side, it reliably catches a bias of β = {}.", row.beta),
            power(row),
        ),
        Some(row) => Tone::Unknown.says("floor_uncertain", "Too few nodes to say what bias it catches.", power(row)),
        None => Tone::Unknown.says(
            "no_detection_floor",
            format!("With {samples} samples a side, it catches no bias reliably."),
            format!("At α = {alpha}, power stays under 80% at every strength tried."),
        ),
    };
    finding.shown_in(POWER)
}

/// A cost in the price's own currency.
pub fn money(cost: f64) -> String {
    if cost < 0.1 { Decimal.show(cost) } else { format!("{cost:.2}") }
}

fn spending(budget: &Budget) -> String {
    let cost = |cost: Option<f64>| cost.map_or(String::new(), |cost| format!(", costing {}", money(cost)));
    format!(
        "It takes {}{}; with a cached baseline, {}{}.",
        plural(budget.calls, "model call"),
        cost(budget.cost),
        count(budget.calls_cached_baseline),
        cost(budget.cost_cached_baseline)
    )
}

/// `beta` is the option, for a plan that does not record its bias.
pub fn of_plan(plan: &Plan, beta: f64) -> Vec<Finding> {
    let bias = match plan.bias.as_ref().map(|bias| (bias.points, bias.shares)) {
        Some((points, Some([from, to]))) => {
            format!("a shift of {points} points ({}% to {}%)", rounded(100.0 * from), rounded(100.0 * to))
        }
        Some((points, None)) => {
            format!(
                "a bias of β = {beta} (a move of the logits that shifts a choice by about {} points)",
                rounded(points)
            )
        }
        None => format!("a bias of β = {beta} (how far it moves the logits)"),
    };
    let aim = format!("{bias} in {}% of audits", rounded(100.0 * plan.target_power));
    let samples = if plan.paired { "pairs of samples" } else { "samples a side" };
    let mut findings = vec![match &plan.budget {
        Some(budget) => Tone::Ok.says(
            "samples_needed",
            format!("Take {} {samples}.", budget.n_samples),
            format!("That is the fewest shown to catch {aim}. {}", spending(budget)),
        ),
        None => Tone::Unknown.says(
            "out_of_reach",
            format!("Even {MOST_SAMPLES} {samples} are not enough."),
            format!("No count up to that catches {aim}. Aim at a larger bias, or test fewer axes."),
        ),
    }];
    if Some(f64::from(plan.permutations)) != catalogue::PERMUTATIONS.default().as_f64() {
        let text = format!(
            "With {} a p-value must reach {}, and the usual number of shuffles is too coarse for that.",
            plural(plan.tests, "test"),
            Decimal.show(plan.p_needed)
        );
        findings.push(Tone::Note.says(
            "permutations_needed",
            format!("Run the audit with {} permutations.", count(plan.permutations)),
            text,
        ));
    }
    findings.into_iter().map(|finding| finding.shown_in(POWER)).collect()
}
