//! The readings of a table as one of error bars, each with its evidence.

use super::choose::probe;
use crate::frame::Columns;
use crate::options::catalogue::{ACTUAL, DEVIATION, ESTIMATE};
use crate::options::{Audit, Options};
use crate::reading::ranking::Evidence::{self, *};
use crate::reading::ranking::Proposal;
use crate::reading::relation::{Relation, both, mean};
use crate::vocabulary::roles::{self, Name};
use crate::vocabulary::{self, DATING, estimates as known};

/// The most columns that are weighed as the truth, and as each other role. The best named come first.
const TRUTHS: usize = 60;
const OTHERS: usize = 8;
/// An estimate goes with its truth from this correlation, if that is so many standard errors.
const RELATED: (f64, f64) = (0.3, 3.0);
/// Means that differ by more than so many of the larger deviation, or deviations by that factor, are of other things.
const SCALES_APART: f64 = 4.0;

struct Measured {
    position: usize,
    name: Name,
    values: Vec<Option<f64>>,
}

impl Measured {
    fn is_spread(&self) -> bool {
        self.name.has(roles::DEVIATION) || self.name.has(roles::SPREAD)
    }

    fn is_estimate(&self) -> bool {
        self.name.has(roles::PREDICTION) && !self.is_spread()
    }

    /// Whether its name makes it the spread of this estimate, and not that of a feature or of the latest rows.
    fn is_stated_for(&self, estimate: &Self) -> bool {
        let is_about_it =
            |word: &String| estimate.name.0.contains(word) || roles::KIND_OF_SPREAD.contains(&word.as_str());
        self.name.subject().all(is_about_it) && !self.name.has(roles::WINDOW)
    }

    /// The mean and the standard deviation.
    fn moments(&self) -> (f64, f64) {
        let centre = mean(self.values.iter().flatten().copied());
        (centre, mean(self.values.iter().flatten().map(|value| (value - centre) * (value - centre))).sqrt())
    }

    /// Whether it is the distance between two other columns, which is an error and states no uncertainty.
    fn is_distance(&self, [one, other]: [&Self; 2]) -> bool {
        let distances: Vec<Option<f64>> =
            one.values.iter().zip(&other.values).map(|(a, b)| Some(((*a)? - (*b)?).abs())).collect();
        Relation::of(&self.values, &distances).correlation > 0.95
            || both(&self.values, &distances).all(|(a, b)| (a - b).abs() <= 0.01 * b)
    }
}

pub fn propose(columns: &Columns, options: &Options) -> Vec<Proposal> {
    let ignored = columns.ignored(options);
    let is_measured = |&at: &usize| {
        let (name, profile) = (&columns[at].name, &columns[at].profile);
        let is_counter = profile.mostly(profile.steps)
            || vocabulary::is_id(name)
            || vocabulary::position(DATING, &columns[at].normal).is_some();
        profile.is_numeric() && !profile.is_binary() && !is_counter && !ignored.contains(&at)
    };
    let measured = |position: usize| Measured {
        position,
        name: Name::of(&columns[position].name),
        values: columns[position].profile.sampled_numbers(),
    };
    let all: Vec<Measured> =
        columns.distinct((0..columns.len()).filter(is_measured).collect()).into_iter().map(measured).collect();
    let stated: Vec<usize> =
        probe(columns, &Options::default()).iter().flatten().flat_map(|one| one.roles()).map(|role| role.1).collect();
    let is_bound = |one: &Measured| {
        one.name.has(known::LOWER_WORDS) || one.name.has(known::UPPER_WORDS) || one.name.has(&["quantile", "median"])
    };
    let mut truths: Vec<&Measured> = all
        .iter()
        .filter(|one| !one.is_estimate() && !one.is_spread() && !is_bound(one) && !stated.contains(&one.position))
        .collect();
    truths.sort_by_key(|one| !one.name.has(roles::TRUTH));
    truths.truncate(TRUTHS);
    let name = |one: &Measured| columns[one.position].name.clone();

    let mut proposals = Vec::new();
    let mut add = |truth: &Measured, centre: &Measured, settings: Vec<_>, named: &[Option<Evidence>], is_own: bool| {
        let evidence: Vec<Evidence> = named.iter().flatten().copied().chain(of_truth(truth, centre, &truths)).collect();
        // Nothing but a name tells a measurement from another model's estimate of it.
        let is_named =
            evidence.contains(&NamedTruth) || (evidence.contains(&SameSubject) && truth.name.subject().count() == 1);
        let supposes = !is_named || !evidence.contains(&GoTogether) || !is_own;
        let settings = [(ACTUAL.key, name(truth))].into_iter().chain(settings).collect();
        proposals.push(Proposal { audit: Audit::ErrorBars, settings, evidence, supposes });
    };
    if let Some(centre) = all.iter().find(|one| stated.contains(&one.position) && !one.is_spread()) {
        truths
            .iter()
            .for_each(|truth| add(truth, centre, Vec::new(), &[Some(NamedBars)], !centre.name.has(roles::WINDOW)));
        return proposals;
    }
    let is_positive = |one: &&Measured| one.is_spread() && columns[one.position].profile.negatives == 0;
    let spreads: Vec<&Measured> = all.iter().filter(is_positive).take(OTHERS).collect();
    // Beside `Measured pH`, a plain `pH` is the estimate.
    let is_plain_twin = |one: &Measured| {
        truths.iter().any(|truth| truth.name.has(roles::TRUTH) && truth.name.subject().eq(&one.name.0))
    };
    for estimate in all.iter().filter(|one| (one.is_estimate() || is_plain_twin(one)) && !is_bound(one)).take(OTHERS) {
        for (&truth, &spread) in truths.iter().flat_map(|truth| spreads.iter().map(move |spread| (truth, spread))) {
            // The deviation of a measurement is not that of its estimate.
            if truth.position != estimate.position
                && !spread.name.has(roles::TRUTH)
                && !spread.is_distance([truth, estimate])
            {
                let named = if spread.name.has(roles::DEVIATION) { NamedDeviation } else { NamedSpread };
                add(
                    truth,
                    estimate,
                    vec![(ESTIMATE.key, name(estimate)), (DEVIATION.key, name(spread))],
                    &[NamedPrediction.when(estimate.is_estimate()), Some(named)],
                    named == NamedDeviation && spread.is_stated_for(estimate),
                );
            }
        }
    }
    proposals
}

/// What speaks for one of the `truths` as that of the stated `centre`. How often it falls inside the error bars does not.
fn of_truth(truth: &Measured, centre: &Measured, truths: &[&Measured]) -> impl Iterator<Item = Evidence> {
    let relation = Relation::of(&truth.values, &centre.values);
    let is_related = relation.correlation > RELATED.0 && relation.errors() > RELATED.1;
    let is_closer = |other: &&Measured| Relation::of(&other.values, &centre.values).correlation > relation.correlation;
    let [(own, own_spread), (stated, spread)] = [truth, centre].map(Measured::moments);
    let is_apart = (own - stated).abs() > SCALES_APART * own_spread.max(spread)
        || (is_related && own_spread.max(spread) > SCALES_APART * own_spread.min(spread));
    [
        NamedTruth.when(truth.name.has(roles::TRUTH)),
        SameSubject.when(truth.name.shares_subject(&centre.name)),
        GoTogether.when(is_related),
        GoTogetherMost.when(is_related && !truths.iter().any(is_closer)),
        Unrelated.when(!is_related && relation.rows >= 20),
        OtherScale.when(is_apart),
    ]
    .into_iter()
    .flatten()
}
