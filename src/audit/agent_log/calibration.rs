//! Lodestar's calibrator: samples from beliefs and outcomes, and its metrics, added in its order.

use crate::import::roles::events::{CalBelief, Event, Name, Names, Payload};
use crate::options::catalogue::AgentLogOptions;
use crate::stats::sum::naive;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const SOURCES: [&str; 2] = ["action_outcome", "truth_status"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Config {
    pub bins: u64,
    pub min_samples: u64,
    pub ece_threshold: f64,
    pub gap_threshold: f64,
    pub outcome_sources: Vec<String>,
    pub include_synthetic_authority: bool,
}

impl Config {
    pub fn of(options: &AgentLogOptions) -> Self {
        let chosen = options.outcome_sources.as_str();
        Self {
            bins: options.bins.into(),
            min_samples: options.min_samples,
            ece_threshold: options.ece_threshold,
            gap_threshold: options.gap_threshold,
            outcome_sources: SOURCES
                .into_iter()
                .filter(|source| chosen == "both" || chosen == *source)
                .map(str::to_owned)
                .collect(),
            include_synthetic_authority: options.include_synthetic,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Calibration {
    pub sample_count: u64,
    pub classes: Vec<Class>,
    pub overall: Metrics,
    pub flagged_classes: Vec<String>,
    pub config: Config,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Class {
    pub calibration_class: String,
    pub metrics: Metrics,
    pub reliability_bins: Vec<Bin>,
    pub flagged: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Metrics {
    pub n: u64,
    pub mean_confidence: f64,
    pub empirical_accuracy: f64,
    pub brier_score: f64,
    pub calibration_gap: f64,
    pub overconfident: bool,
    pub ece: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Bin {
    pub lower: f64,
    pub upper: f64,
    pub n: u64,
    pub mean_confidence: f64,
    pub empirical_accuracy: f64,
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub class: Name,
    pub p: f64,
    pub hit: bool,
}

#[derive(Default)]
pub struct Samples {
    pub kept: Vec<Sample>,
    pub synthetic: u64,
    /// Lost to a confidence outside 0 to 1.
    pub out_of_range: u64,
}

#[derive(Default)]
struct Index<'a> {
    beliefs: HashMap<Name, &'a CalBelief>,
    decisions: HashMap<Name, &'a [Name]>,
    /// `None` is a void outcome.
    outcomes: HashMap<Name, Option<bool>>,
    /// Each action's decision and result, in the order of first appearance.
    actions: IndexMap<Name, (Option<Name>, Option<bool>), foldhash::fast::RandomState>,
    verdicts: Vec<(Name, bool)>,
}

impl<'a> Index<'a> {
    fn add(&mut self, event: &'a Event, names: &Names) {
        match &event.payload {
            Payload::Belief { calibration: Some(belief), .. } => _ = self.beliefs.insert(belief.id, belief),
            Payload::Decision(decision) => {
                self.decisions.extend(decision.id.filled().zip(decision.dependencies.as_deref()))
            }
            &Payload::Outcome { action, result: Some(result) } => match names.bytes(result) {
                word @ (b"success" | b"failure") => _ = self.outcomes.insert(action, Some(word == b"success")),
                b"partial" | b"unknown" => _ = self.outcomes.insert(action, None),
                _ => {}
            },
            Payload::Action { calibration: Some(action), .. } => {
                let (decision, result) = self.actions.entry(action.id).or_default();
                *decision = action.decision.or(*decision);
                let phase =
                    action.phase.map_or(&names.bytes(event.kind)["action.".len()..], |phase| names.bytes(phase));
                if phase == b"completed" || phase == b"failed" {
                    *result = Some(phase == b"completed");
                }
            }
            &Payload::Verdict { belief, supported } => self.verdicts.push((belief, supported)),
            _ => {}
        }
    }
}

pub fn samples<'a>(events: impl Iterator<Item = &'a Event>, names: &Names, config: &Config) -> Samples {
    let (mut index, mut samples, mut seen) = (Index::default(), Samples::default(), HashSet::default());
    events.for_each(|event| index.add(event, names));
    let mut emit = |belief: Name, hit: bool| match index.beliefs.get(&belief) {
        Some(belief) if belief.synthetic && !config.include_synthetic_authority => samples.synthetic += 1,
        Some(belief) if !(0.0..=1.0).contains(&belief.confidence) => samples.out_of_range += 1,
        Some(belief) => samples.kept.push(Sample { class: belief.class, p: belief.confidence, hit }),
        None => {}
    };
    let [from_actions, from_verdicts] =
        SOURCES.map(|source| config.outcome_sources.iter().any(|enabled| enabled == source));
    for (action, &(decision, result)) in index.actions.iter().filter(|_| from_actions) {
        let label = index.outcomes.get(action).copied().unwrap_or(result);
        if let Some((hit, beliefs)) = label.zip(decision.and_then(|decision| index.decisions.get(&decision))) {
            seen.clear();
            beliefs.iter().filter(|&&belief| seen.insert(belief)).for_each(|&belief| emit(belief, hit));
        }
    }
    index.verdicts.iter().filter(|_| from_verdicts).for_each(|&(belief, supported)| emit(belief, supported));
    samples
}

/// The samples of each class, by code point.
pub fn by_class<'a>(samples: &[Sample], names: &'a Names) -> BTreeMap<&'a [u8], Vec<Sample>> {
    let mut classes: BTreeMap<_, Vec<Sample>> = BTreeMap::new();
    samples.iter().for_each(|sample| classes.entry(names.bytes(sample.class)).or_default().push(*sample));
    classes
}

impl Calibration {
    pub fn of(samples: &[Sample], names: &Names, config: Config) -> Self {
        let class = |samples: Vec<Sample>| {
            let (metrics, reliability_bins) = measure(&samples, config.bins as f64);
            let off = metrics.ece >= config.ece_threshold || metrics.calibration_gap.abs() >= config.gap_threshold;
            Class {
                calibration_class: names.text(samples[0].class),
                flagged: metrics.n >= config.min_samples && off,
                metrics,
                reliability_bins,
            }
        };
        let classes: Vec<Class> = by_class(samples, names).into_values().map(class).collect();
        let flagged_classes =
            classes.iter().filter(|class| class.flagged).map(|class| class.calibration_class.clone()).collect();
        Self {
            sample_count: samples.len() as u64,
            classes,
            overall: measure(samples, config.bins as f64).0,
            flagged_classes,
            config,
        }
    }
}

fn measure(samples: &[Sample], bins: f64) -> (Metrics, Vec<Bin>) {
    if samples.is_empty() {
        return Default::default();
    }
    let mut sums: BTreeMap<u64, [f64; 3]> = BTreeMap::new();
    for sample in samples {
        let [n, stated, hits] = sums.entry((sample.p * bins).floor().min(bins - 1.0) as u64).or_default();
        (*n, *stated, *hits) = (*n + 1.0, *stated + sample.p, *hits + f64::from(sample.hit));
    }
    let mean = |value: fn(f64, f64) -> f64| {
        naive(samples.iter().map(|sample| value(sample.p, sample.hit.into()))) / samples.len() as f64
    };
    let (mean_confidence, empirical_accuracy) = (mean(|p, _| p), mean(|_, y| y));
    let metrics = Metrics {
        n: samples.len() as u64,
        mean_confidence,
        empirical_accuracy,
        brier_score: mean(|p, y| (p - y) * (p - y)),
        calibration_gap: mean_confidence - empirical_accuracy,
        overconfident: mean_confidence > empirical_accuracy,
        ece: naive(sums.values().map(|[_, stated, hits]| (stated - hits).abs())) / samples.len() as f64,
    };
    let bin = |(index, [n, stated, hits]): (u64, [f64; 3])| Bin {
        lower: index as f64 / bins,
        upper: (index as f64 + 1.0) / bins,
        n: n as u64,
        mean_confidence: stated / n,
        empirical_accuracy: hits / n,
    };
    (metrics, sums.into_iter().map(bin).collect())
}
