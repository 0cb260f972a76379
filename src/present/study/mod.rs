//! The study of the bias detector, presented.

pub mod charts;

use super::document::{Action, Block, Cell, Document, Finding, Section, Table, Tone};
use super::format::Format::{Decimal, Percent};
use super::format::{count, count_cell};
use crate::audit::study::published::Check;
use crate::audit::study::{CostRow, Study};
use crate::options::catalogue;
use charts::{agreement, false_positives, p_values, power};

/// The study, and beside a published one its re-run.
type Runs<'a> = Vec<(&'static str, &'a Study)>;

pub fn present(study: &Study) -> Document<'_> {
    let mut runs: Runs<'_> = vec![(if study.published { "Published" } else { "Simulated" }, study)];
    runs.extend(study.rerun.as_ref().map(|rerun| ("Re-run", &rerun.study)));
    let mut sections = Vec::new();
    if study.published {
        sections.push(Section { title: "Published and re-run", blocks: rerun(study) });
    }
    let cdf = runs
        .iter()
        .map(|(_, run)| *run)
        .find(|run| run.calibration.rows.iter().any(|row| !row.p_cdf.is_empty()))
        .map(p_values);
    sections.extend([
        Section {
            title: "Does it cry wolf?",
            blocks: vec![Block::Grid(cdf.into_iter().chain([false_positives(&runs)]).collect())],
        },
        Section { title: "What can it catch?", blocks: power(&runs) },
        Section {
            title: "Do the two modes agree, and what does it cost?",
            blocks: vec![Block::Grid(vec![agreement(&runs), cost(study)])],
        },
        Section { title: "Method and limits", blocks: method(study) },
    ]);
    Document { findings: findings(study), sections }
}

fn findings(study: &Study) -> Vec<Finding> {
    let alarms = study.calibration.pooled.as_ref().map(|pooled| {
        let (rate, interval) = (Percent.show(pooled.fpr), Percent.range(pooled.fpr_interval));
        let rate = format!(
            "At α = 0.05 it flagged {rate} of {} unbiased nodes (95% interval {interval}).",
            count(pooled.n_nodes)
        );
        match pooled.fpr_interval {
            [low, _] if low > 0.05 => Tone::Problem.says("More false alarms than promised.", rate),
            [_, high] if high > 0.1 => Tone::Unknown.says("Too few nodes to judge false alarms.", rate),
            _ => Tone::Good.says("False alarms stay near the promised 5%.", rate),
        }
    });
    let samples = study.config.default_samples;
    let floor = match study.sensitivity.rows.iter().find(|row| Some(row.beta) == study.sensitivity.detection_floor_beta)
    {
        Some(row) => Tone::Neutral.says(
            format!("With {samples} samples a side, it reliably catches a bias of β = {}.", row.beta),
            format!(
                "Power there is {} ({}), the first of the strengths tried to reach 80%.",
                Percent.show(row.power),
                Percent.range(row.power_interval)
            ),
        ),
        None => Tone::Unknown.says(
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
            Tone::Good.says("The re-run agrees with the published study.", text)
        } else {
            Tone::Problem.says("The re-run differs from the published study.", text)
        }
    });
    let scope = Tone::Neutral
        .says("These nodes are simulated.", "The study tests the detector. It says nothing about any real model.");
    [rerun, alarms, Some(floor), Some(scope)].into_iter().flatten().collect()
}

fn rerun(study: &Study) -> Vec<Block<'_>> {
    let Some(rerun) = &study.rerun else {
        let offer = Action::Switch { label: "Re-run it alongside", option: catalogue::RERUN.key };
        return vec![
            Block::text(
                "These figures were read from the file, not computed here. Credence can simulate the same study and mark where the two differ.",
            ),
            Block::Action(offer),
        ];
    };
    let row = |check: &&Check| {
        let mark = if check.within_sampling_error { Tone::Good.mark("Within") } else { Tone::Problem.mark("Outside") };
        vec![
            Cell::text(&check.experiment),
            Cell::text(&check.point),
            Cell::text(&check.measure),
            Decimal.cell(check.published),
            Decimal.cell(check.rerun),
            mark,
        ]
    };
    let columns = ["Experiment", "Point", "Measure", "Published", "Re-run", "Sampling error"];
    vec![Block::Table(Table::of("Each figure, at 95% for all of them together", &columns, &rerun.checks, row))]
}

fn cost(study: &Study) -> Block<'_> {
    let row = |row: &&CostRow| {
        [row.n_samples, row.n_axes, row.calls, row.calls_cached_baseline]
            .map(|value| count_cell(u64::from(value)))
            .into()
    };
    Block::Table(Table::of(
        "Model calls for one node",
        &["Samples a side", "Axes", "Calls", "With a cached baseline"],
        &study.cost.rows,
        row,
    ))
}

fn method(study: &Study) -> Vec<Block<'_>> {
    let config = &study.config;
    let nodes = format!(
        "A node chooses between {} candidates. Each sample adds Gaussian noise (by default {}) to every logit and takes the softmax. Counterfactual samples first move the logits by β in the node's own random direction. In generative mode a sample is one drawn candidate, as a random 16-dimensional embedding.",
        config.n_candidates, config.default_noise
    );
    let test = format!(
        "Each score uses {} random shuffles and {} bootstrap draws, and is a detection at p ≤ {}. Rates have Wilson intervals.",
        config.n_permutations, config.n_bootstrap, config.alpha
    );
    let limits = "Real models need not have Gaussian noise or a bias in one direction. Power here is for one test; an audit of many axes needs more samples, which the planner allows for.";
    vec![Block::terms(&[("Nodes", &nodes), ("The test", &test), ("Limits", limits)])]
}
