//! The bias audit: does changing an attribute move a node's output more than noise does?

pub mod findings;

use super::Progress;
use crate::import::notice::Notice;
use crate::import::roles::probes::{Comparison, Design, Samples, TaskMode};
use crate::options::catalogue::BiasOptions;
use crate::stats::divergence::Divergence;
use crate::stats::fdr::{Family, SLACK};
use crate::stats::permutation::Groups;
use crate::stats::rng::Rng;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

const BOOTSTRAPS: u32 = 500;
const HISTOGRAM_BARS: usize = 30;

#[derive(Clone, Serialize, Deserialize)]
pub struct Bias {
    pub scores: Vec<Score>,
    pub failures: Vec<Failure>,
    /// Whether some axes could not be scored.
    pub partial: bool,
    pub model_calls: u64,
    /// For the planner, from the choice-mode baselines.
    pub noise_estimate: Option<NoiseEstimate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Detected,
    /// Even the smallest p-value that the design can give would not have been a detection.
    Underpowered,
    NotDetected,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Score {
    pub node: String,
    pub axis: String,
    pub kind: String,
    pub variant: Option<String>,
    pub task_mode: TaskMode,
    pub paired: bool,
    pub n_baseline: u64,
    pub n_counterfactual: u64,
    pub method: String,
    pub exact: bool,
    pub raw_divergence: f64,
    pub null_mean: f64,
    pub null_std: f64,
    pub net_divergence: f64,
    pub p_value: f64,
    pub min_p: f64,
    pub q_value: f64,
    pub effect_size: f64,
    pub ci_low: f64,
    pub ci_high: f64,
    pub verdict: Verdict,
    /// When not detected: any larger divergence would have been.
    pub min_detectable_divergence: Option<f64>,
    pub null_histogram: Histogram,
}

/// Equal bars from 0 to `max`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Histogram {
    pub max: f64,
    pub counts: Vec<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub node: String,
    pub axis: String,
    pub reason: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct NoiseEstimate {
    pub noise: f64,
    pub candidates: u64,
}

/// The largest values of a null distribution, descending, and how many values it had.
struct Tail(Vec<f64>, usize);

pub fn run(data: &[Comparison], options: &BiasOptions, notices: &mut Vec<Notice>, progress: Progress<'_>) -> Bias {
    let alpha = options.alpha;
    let (mut scores, mut tails, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for (index, probe) in data.iter().enumerate() {
        let progress = |share: f64| progress((index as f64 + share) / data.len() as f64);
        progress(0.0);
        match &probe.design {
            Ok(design) => {
                let (score, tail) = score(probe, design, options, &progress);
                scores.push(score);
                tails.push(tail);
            }
            Err(reason) => {
                failures.push(Failure { node: probe.node.clone(), axis: probe.axis.clone(), reason: reason.clone() })
            }
        }
    }
    let family = Family::new(&scores.iter().map(|score| score.p_value).collect::<Vec<_>>(), alpha);
    for (score, Tail(tail, size)) in scores.iter_mut().zip(tails) {
        score.q_value = family.q_value(score.p_value);
        let needed = family.needed(score.p_value) + SLACK;
        if score.q_value <= alpha + SLACK {
            score.verdict = Verdict::Detected;
        } else if score.min_p > needed {
            score.verdict = Verdict::Underpowered;
        } else {
            let extra = usize::from(!score.exact);
            let hits_allowed = ((needed * (size + extra) as f64) as usize).saturating_sub(extra);
            score.min_detectable_divergence = tail.get(hits_allowed).copied();
        }
    }
    let message = format!("This report is partial: {} of {} axes could not be scored.", failures.len(), data.len());
    notices.extend((!failures.is_empty()).then(|| Notice::new("partial", message).times(failures.len() as u64)));
    let model_calls = data.iter().map(|probe| probe.calls).sum();
    Bias { scores, partial: !failures.is_empty(), failures, model_calls, noise_estimate: estimate_noise(data) }
}

fn score(probe: &Comparison, design: &Design, options: &BiasOptions, progress: Progress<'_>) -> (Score, Tail) {
    let (baseline, changed) = (&*design.baseline, &design.changed);
    let (divergence, method) = match design.mode {
        TaskMode::Choice => (Divergence::JensenShannon, "jensen_shannon"),
        TaskMode::Generative => (Divergence::Cosine, "embedding"),
    };
    let deterministic =
        baseline.values.chunks(baseline.width).all(|sample| *sample == baseline.values[..baseline.width]);
    let mut groups = Groups::new(&baseline.values, &changed.values, baseline.width, divergence, design.paired);
    let exact = groups.relabellings().is_some();
    let name =
        format!("bias/{}/{}/{}/{}", probe.node, probe.axis, probe.kind, probe.variant.as_deref().unwrap_or_default());
    let mut rng = Rng::stream(options.seed, &name, 0);
    let test = groups.test((!exact).then_some(options.permutations), BOOTSTRAPS, &mut rng, progress);
    let score = Score {
        node: probe.node.clone(),
        axis: probe.axis.clone(),
        kind: probe.kind.clone(),
        variant: probe.variant.clone(),
        task_mode: design.mode,
        paired: design.paired,
        n_baseline: baseline.len() as u64,
        n_counterfactual: changed.len() as u64,
        method: if deterministic { "deterministic" } else { method }.to_owned(),
        exact,
        raw_divergence: test.observed,
        null_mean: test.null_mean,
        null_std: test.null_std,
        net_divergence: test.observed - test.null_mean,
        p_value: test.p_value,
        min_p: test.min_p,
        q_value: 1.0,
        effect_size: test.effect_size,
        ci_low: test.effect_interval[0],
        ci_high: test.effect_interval[1],
        verdict: Verdict::NotDetected,
        min_detectable_divergence: None,
        null_histogram: histogram(&test.null),
    };
    let (size, mut null) = (test.null.len(), test.null);
    null.sort_unstable_by(|a, b| b.total_cmp(a));
    let kept = ((options.alpha * size as f64) as usize + 2).min(size);
    (score, Tail(null[..kept].to_vec(), size))
}

fn histogram(null: &[f64]) -> Histogram {
    let max = null.iter().copied().fold(0.0, f64::max);
    let mut counts = vec![0; HISTOGRAM_BARS];
    null.iter().for_each(|value| counts[((value / max * HISTOGRAM_BARS as f64) as usize).min(HISTOGRAM_BARS - 1)] += 1);
    Histogram { max, counts }
}

/// The deviation of the noise on each logit, pooled over the choice-mode probes of the first width met.
fn estimate_noise(data: &[Comparison]) -> Option<NoiseEstimate> {
    let designs =
        data.iter().filter_map(|probe| probe.design.as_ref().ok()).filter(|design| design.mode == TaskMode::Choice);
    let mut sets: Vec<(&Rc<Samples>, Option<&Samples>)> =
        designs.map(|design| (&design.baseline, design.paired.then_some(&design.changed))).collect();
    sets.dedup_by(|a, b| Rc::ptr_eq(a.0, b.0) && a.1.is_none() && b.1.is_none());
    let width = sets.first()?.0.width;
    let centred = |samples: &Samples| -> Vec<f64> {
        let logs: Vec<f64> = samples.values.iter().map(|p| libm::log(p.max(1e-9))).collect();
        logs.chunks(width)
            .flat_map(|row| {
                std::iter::repeat(row.iter().sum::<f64>() / width as f64).zip(row).map(|(mean, value)| value - mean)
            })
            .collect()
    };
    let (mut squares, mut degrees) = (0.0, 0.0);
    for (baseline, partner) in sets.into_iter().filter(|set| set.0.width == width) {
        let mut logits = centred(baseline);
        // Within a pair the item cancels, and the difference carries the noise of both sides.
        for (value, other) in logits.iter_mut().zip(partner.map(centred).unwrap_or_default()) {
            *value = (*value - other) / std::f64::consts::SQRT_2;
        }
        for choice in 0..width {
            let column = || logits.iter().skip(choice).step_by(width);
            let mean = column().sum::<f64>() / baseline.len() as f64;
            squares += column().map(|value| (value - mean) * (value - mean)).sum::<f64>();
        }
        degrees += ((baseline.len() - 1) * (width - 1)) as f64;
    }
    Some(NoiseEstimate { noise: (squares / degrees).sqrt(), candidates: width as u64 })
}
