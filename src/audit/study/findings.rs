//! The study and the plan in sentences.

use super::Study;
use super::planner::{MOST_SAMPLES, Plan};
use crate::audit::finding::{Finding, Tone};
use crate::options::catalogue;
use crate::words::Format::{Decimal, Percent};
use crate::words::{count, plural};

pub fn of_study(study: &Study) -> Vec<Finding> {
    let alarms = study.calibration.pooled.as_ref().map(|pooled| {
        let (rate, interval) = (Percent.show(pooled.fpr), Percent.range(pooled.fpr_interval));
        let rate = format!(
            "At α = 0.05 it flagged {rate} of {} unbiased nodes (95% interval {interval}).",
            count(pooled.n_nodes)
        );
        match pooled.fpr_interval {
            [low, _] if low > 0.05 => {
                Tone::Problem.says("too_many_false_alarms", "More false alarms than promised.", rate)
            }
            [_, high] if high > 0.1 => {
                Tone::Unknown.says("too_few_nodes", "Too few nodes to judge false alarms.", rate)
            }
            _ => Tone::Ok.says("false_alarms_hold", "False alarms stay near the promised 5%.", rate),
        }
    });
    let samples = study.config.default_samples;
    let floor = match study.sensitivity.rows.iter().find(|row| Some(row.beta) == study.sensitivity.detection_floor_beta)
    {
        Some(row) => Tone::Note.says(
            "detection_floor",
            format!("With {samples} samples a side, it reliably catches a bias of β = {}.", row.beta),
            format!(
                "Power there is {} ({}), the first of the strengths tried to reach 80%.",
                Percent.show(row.power),
                Percent.range(row.power_interval)
            ),
        ),
        None => Tone::Unknown.says(
            "no_detection_floor",
            format!("With {samples} samples a side, it catches no bias reliably."),
            "Power stays under 80% at every strength tried.",
        ),
    };
    let rerun = study.rerun.as_ref().map(|rerun| {
        let outside = rerun.checks.iter().filter(|check| !check.within_sampling_error).count();
        let text = format!(
            "{} of {} figures agree within sampling error. The random numbers differ, so the digits do.",
            rerun.checks.len() - outside,
            rerun.checks.len()
        );
        if outside == 0 {
            Tone::Ok.says("rerun_agrees", "The re-run agrees with the published study.", text)
        } else {
            Tone::Problem.says("rerun_differs", "The re-run differs from the published study.", text)
        }
    });
    let scope = Tone::Note.says(
        "simulated",
        "These nodes are simulated.",
        "The study tests the detector. It says nothing about any real model.",
    );
    [rerun, alarms, Some(floor), Some(scope)].into_iter().flatten().collect()
}

pub fn of_plan(plan: &Plan, beta: f64) -> Vec<Finding> {
    let aim = format!("a bias of β = {} in {} of audits", beta, Percent.show(plan.target_power));
    let mut findings = vec![match &plan.budget {
        Some(budget) => Tone::Ok.says(
            "samples_needed",
            format!("Take {} samples a side.", budget.n_samples),
            format!(
                "That is the fewest shown to catch {aim}. It takes {}, or {} if the baseline is cached.",
                plural(budget.calls, "model call"),
                count(budget.calls_cached_baseline)
            ),
        ),
        None => Tone::Unknown.says(
            "out_of_reach",
            format!("Even {MOST_SAMPLES} samples a side are not enough."),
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
    findings
}
