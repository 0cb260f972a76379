//! A published study: opened as it is, and on request simulated again beside itself.

use super::result::{Check, Pooled, Rerun, Study};
use super::simulation::run;
use crate::audit::Progress;
use crate::error::{Error, Result};
use crate::options::catalogue::StudyOptions;
use crate::stats::interval::{difference, wilson, wilson_at};
use crate::stats::special::normal_critical;
use serde::Deserialize;

pub fn open(document: &serde_json::Value, options: &StudyOptions, progress: Progress<'_>) -> Result<Study> {
    let mut study =
        Study::deserialize(document).map_err(|error| Error::input(format!("the study is incomplete: {error}")))?;
    let config = study.config.clone();
    let nodes =
        [config.n_nodes_calibration, config.n_nodes_sensitivity, config.n_nodes_budget, config.n_nodes_agreement];
    let counts =
        nodes.iter().chain([&config.n_permutations, &config.n_bootstrap]).all(|count| (1..=100_000).contains(count));
    let sizes = [config.n_candidates, config.default_samples].iter().all(|size| (2..=1000).contains(size));
    if !counts || !sizes || !(0.0..=100.0).contains(&config.default_noise) {
        return Err(Error::input("the study's config holds a count or a noise that is out of range"));
    }
    if !(config.alpha > 0.0 && config.alpha < 1.0) {
        return Err(Error::input("the study's config holds an alpha that is not between 0 and 1"));
    }
    let mut in_range = true;
    let mut interval = |rate: f64, nodes: u32| {
        in_range &= (0.0..=1.0).contains(&rate) && nodes > 0;
        wilson(rate * f64::from(nodes), f64::from(nodes))
    };
    for row in &mut study.calibration.rows {
        row.fpr_interval = row.fpr.iter().map(|(level, &rate)| (level.clone(), interval(rate, row.n_nodes))).collect();
    }
    study
        .sensitivity
        .rows
        .iter_mut()
        .for_each(|row| row.power_interval = interval(row.power, config.n_nodes_sensitivity));
    study.sample_budget.rows.iter_mut().for_each(|row| row.power_interval = interval(row.power, config.n_nodes_budget));
    study.cost.rows.iter_mut().for_each(|row| row.calls_cached_baseline = row.n_samples.saturating_mul(row.n_axes));
    if !in_range {
        return Err(Error::input("the study holds a rate outside 0 to 1, or a row without nodes"));
    }
    study.published = true;
    study.calibration.pooled = Pooled::of(&study.calibration.rows, 0.05);
    study.rerun = options.rerun.then(|| {
        let ours = run(config, options.seed, progress);
        Box::new(Rerun { checks: checks(&study, &ours), study: ours })
    });
    Ok(study)
}

/// How a figure varies from run to run.
enum SamplingError {
    Rate(u32),
    /// The standard error of one run's figure.
    Mean(f64),
    Correlation(u32),
}

fn checks(theirs: &Study, ours: &Study) -> Vec<Check> {
    let (config, mut all) = (&ours.config, Vec::new());
    let mut add = |experiment: &str, point: &str, measure: &str, [published, rerun]: [f64; 2], noise| {
        let (experiment, point, measure) = (experiment.to_owned(), point.to_owned(), measure.to_owned());
        all.push((Check { experiment, point, measure, published, rerun, within_sampling_error: false }, noise));
    };
    let of_mean = |deviation: Option<f64>, nodes: u32| {
        SamplingError::Mean(deviation.unwrap_or(f64::INFINITY) / f64::from(nodes).sqrt())
    };
    for (a, b) in matched(&theirs.calibration.rows, &ours.calibration.rows, |row| row.noise) {
        let point = format!("noise {}", a.noise);
        add("calibration", &point, "mean p", [a.mean_p, b.mean_p], of_mean(Some(12f64.sqrt().recip()), b.n_nodes));
        for (level, rates) in a.fpr.iter().filter_map(|(level, &rate)| Some((level, [rate, *b.fpr.get(level)?]))) {
            add("calibration", &point, &format!("false positives at {level}"), rates, SamplingError::Rate(b.n_nodes));
        }
    }
    for (a, b) in matched(&theirs.sensitivity.rows, &ours.sensitivity.rows, |row| row.beta) {
        let (point, nodes) = (format!("β = {}", a.beta), config.n_nodes_sensitivity);
        add("sensitivity", &point, "power", [a.power, b.power], SamplingError::Rate(nodes));
        add("sensitivity", &point, "mean effect size", [a.mean_effect, b.mean_effect], of_mean(b.effect_std, nodes));
    }
    for (a, b) in matched(&theirs.sample_budget.rows, &ours.sample_budget.rows, |row| row.n_samples.into()) {
        let (point, nodes) = (format!("n = {}", a.n_samples), config.n_nodes_budget);
        add("sample budget", &point, "power", [a.power, b.power], SamplingError::Rate(nodes));
        add("sample budget", &point, "mean effect size", [a.mean_effect, b.mean_effect], of_mean(b.effect_std, nodes));
    }
    if let Some((a, b)) = theirs.agreement.spearman.zip(ours.agreement.spearman) {
        add("agreement", "both modes", "Spearman's ρ", [a, b], SamplingError::Correlation(config.n_nodes_agreement));
    }
    let z = normal_critical(0.025 / all.len() as f64);
    let judge = |(check, noise): (Check, SamplingError)| {
        let (a, b) = (check.published, check.rerun);
        let within_sampling_error = match noise {
            SamplingError::Rate(nodes) => {
                let own = |rate: f64| (rate, wilson_at(rate * f64::from(nodes), f64::from(nodes), z));
                let [low, high] = difference(own(a), own(b));
                low <= 0.0 && 0.0 <= high
            }
            SamplingError::Mean(error) => (a - b).abs() <= z * error * std::f64::consts::SQRT_2,
            // Fisher's z, with Fieller's variance for ranks.
            SamplingError::Correlation(nodes) => {
                nodes <= 3 || (libm::atanh(a) - libm::atanh(b)).abs() <= z * (2.12 / f64::from(nodes - 3)).sqrt()
            }
        };
        Check { within_sampling_error, ..check }
    };
    all.into_iter().map(judge).collect()
}

fn matched<'a, T>(theirs: &'a [T], ours: &'a [T], key: fn(&T) -> f64) -> impl Iterator<Item = (&'a T, &'a T)> {
    theirs.iter().filter_map(move |row| Some((row, ours.iter().find(|own| key(own) == key(row))?)))
}
