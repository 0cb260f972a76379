//! Is one series better than another, by their proper score?

use super::metrics::{dependence, masses, quantile_score, score, score_of};
use super::parts::OrderedSeries;
use super::result::{Comparison, Score, Series};
use crate::audit::breakdown::compare::{Rivals, challenge, pairs_with_best};
use crate::audit::gate::{Change, Gate, find_reference};
use crate::error::{Error, Result};
use crate::model::context::Context;
use crate::model::estimates::Bars;
use crate::model::pairing::{RowPair, shared_rows};
use crate::stats::errors::dependence::Dependence;
use crate::stats::errors::masses::Masses;
use crate::stats::errors::memory::Caution;
use crate::stats::interval::{Interval, implied_p_value};
use crate::stats::special::t95;
use crate::words::name;
use std::collections::BTreeMap;

/// A mean with its variance.
struct Mean {
    value: f64,
    variance: f64,
    degrees: f64,
}

impl Mean {
    fn of(values: &[f64], dependence: &Dependence) -> Self {
        let ((value, variance), n) = (dependence.masses.moments(values), dependence.masses.effective());
        let effective = n / dependence.inflation(values, Caution::Raised).mean;
        let units = dependence.clusters().map_or(effective, |clusters| effective.min(clusters as f64));
        // Two imaginary rows of a typical size keep a few rows that happen to agree from looking certain.
        let padding = 2.0 * (variance + value * value) / n;
        Self { value, variance: (variance + padding) / effective, degrees: (units - 1.0).max(1.0) }
    }

    /// The difference of two independent means, with Welch's degrees of freedom.
    fn minus(self, other: Self) -> Self {
        let variance = self.variance + other.variance;
        let part = |mean: &Self| (mean.variance / variance) * (mean.variance / variance) / mean.degrees;
        let degrees = if variance > 0.0 { 1.0 / (part(&self) + part(&other)) } else { 1.0 };
        Self { value: self.value - other.value, variance, degrees }
    }

    fn interval(&self) -> Interval {
        let half = t95(self.degrees) * self.variance.sqrt();
        [self.value - half, self.value + half]
    }
}

/// The first side's score minus the second's.
struct Difference {
    n: u64,
    mean: Mean,
    /// The second side's own score.
    reference: f64,
}

impl Difference {
    /// A score in the truth's unit has no natural size, so its change is a share of the reference's score.
    /// The log score has no unit, and its change is taken as it is.
    fn change(self, class: Option<&str>, score: Score) -> Change {
        let Self { n, mean, reference } = self;
        // The floor keeps the change finite where the reference has no loss at all.
        let unit = if score == Score::Log { 1.0 } else { reference.max(mean.value.abs() * 1e-9).max(1e-100) };
        Change::new(class, n, (mean.value / unit, mean.interval().map(|bound| bound / unit)), mean.degrees)
    }
}

/// Two series whose proper scores mean the same.
struct ScoreRivals<'a> {
    sides: [OrderedSeries<'a>; 2],
    score: Score,
    /// The rows that are the same cases, in the first side's order.
    shared: Option<Vec<RowPair>>,
}

impl<'a> ScoreRivals<'a> {
    fn new(sides: [OrderedSeries<'a>; 2]) -> Option<Self> {
        let [a, b] = sides.map(|side| side.series);
        let fit = match (&a.values.bars, &b.values.bars) {
            (Bars::States(a), Bars::States(b)) => a.axes.len() == b.axes.len(),
            (Bars::Quantiles(a), Bars::Quantiles(b)) => {
                // An infinite bound has an infinite score.
                let are_finite = [a, b].iter().all(|side| !side.gaps.iter().any(|gap| gap.is_infinite()));
                are_finite && a.levels.iter().filter(|level| b.levels.contains(level)).count() > 1
            }
            _ => true,
        };
        let are_alike =
            fit && a.values.subject == b.values.subject && score_of(&a.values.bars) == score_of(&b.values.bars);
        let shared = || shared_rows([&a.context, &b.context], Some(sides.map(|side| side.rows)));
        are_alike.then(|| Self { sides, score: score_of(&a.values.bars), shared: shared() })
    }

    /// One side's score of a row. Quantiles count only if the other side has them too, in the `partner` if there is one.
    fn score(&self, side: usize, row: u32, partner: Option<u32>) -> Option<f64> {
        match [side, 1 - side].map(|side| &self.sides[side].series.values.bars) {
            [Bars::Quantiles(own), Bars::Quantiles(other)] => quantile_score(own, row, |position| {
                let theirs = other.levels.binary_search_by(|level| level.total_cmp(&own.levels[position]));
                theirs.is_ok_and(|theirs| partner.is_none_or(|partner| !other.row(partner)[theirs].is_nan()))
            }),
            [bars, _] => Some(score(bars, row)),
        }
    }

    fn paired(&self, shared: &[RowPair]) -> Option<Difference> {
        let both @ [first, second] = self.contexts();
        let guide = usize::from(!second.clusters.is_empty() && first.clusters.is_empty());
        let is_weighted = both.iter().any(|side| !side.weights.is_empty() || !side.counts.is_empty());
        let (mut rows, mut differences, mut references, mut units) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for &[a, b] in shared {
            if let Some((new, old)) = self.score(0, a, Some(b)).zip(self.score(1, b, Some(a))) {
                rows.push([a, b][guide]);
                differences.push(new - old);
                references.push(old);
                units.extend(is_weighted.then(|| first.unit(a).shared_with(second.unit(b))));
            }
        }
        let masses = if is_weighted { Masses::of(units.into_iter()) } else { Masses::equal(rows.len()) };
        let reference = masses.mean(references.into_iter());
        (!rows.is_empty()).then(|| Difference {
            n: both[guide].size(&rows),
            mean: Mean::of(&differences, &dependence(both[guide], &rows, masses)),
            reference,
        })
    }

    fn unpaired(&self, rows: [&[u32]; 2]) -> Option<Difference> {
        let both = self.contexts();
        let mean = |side: usize| {
            let scored = rows[side].iter().filter_map(|&row| Some((row, self.score(side, row, None)?)));
            let (rows, scores): (Vec<u32>, Vec<f64>) = scored.unzip();
            (!rows.is_empty()).then(|| Mean::of(&scores, &dependence(both[side], &rows, masses(both[side], &rows))))
        };
        let (new, old) = (mean(0)?, mean(1)?);
        Some(Difference { n: both[0].size(rows[0]), reference: old.value, mean: new.minus(old) })
    }

    fn overall(&self) -> Option<Difference> {
        self.shared().map_or_else(|| self.unpaired(self.sides.map(|side| side.rows)), |shared| self.paired(shared))
    }
}

impl Rivals for ScoreRivals<'_> {
    fn contexts(&self) -> [&Context; 2] {
        self.sides.map(|side| &side.series.context)
    }

    fn shared(&self) -> Option<&[RowPair]> {
        self.shared.as_deref()
    }

    fn class_rows(&self, side: usize) -> Vec<(&str, Vec<u32>)> {
        self.contexts()[side].class_rows(self.sides[side].rows.iter().copied())
    }

    fn paired_change(&self, class: Option<&str>, pairs: &[RowPair]) -> Option<Change> {
        Some(self.paired(pairs)?.change(class, self.score))
    }

    fn unpaired_change(&self, class: Option<(&str, [&[u32]; 2])>) -> Option<Change> {
        let (class, rows) = class.unzip();
        Some(self.unpaired(rows.unwrap_or(self.sides.map(|side| side.rows)))?.change(class, self.score))
    }
}

/// The comparisons among series with one subject and score.
pub fn all(results: &[Series], sides: &[OrderedSeries<'_>]) -> Vec<Comparison> {
    let mut fields = BTreeMap::<(&str, u8), Vec<usize>>::new();
    for (index, series) in results.iter().enumerate() {
        fields.entry((&series.subject, series.score as u8)).or_default().push(index);
    }
    let compare = |a: usize, b: usize| {
        let rivals = ScoreRivals::new([sides[a], sides[b]])?;
        let Difference { n, mean, .. } = rivals.overall()?;
        Some(Comparison {
            a: results[a].name.clone(),
            b: results[b].name.clone(),
            score: results[a].score,
            paired: rivals.shared.is_some(),
            n_paired: rivals.shared.is_some().then_some(n),
            difference: mean.value,
            interval: mean.interval(),
            p_value: implied_p_value(mean.interval(), mean.degrees),
        })
    };
    let mut comparisons = Vec::new();
    for field in fields.values() {
        let scores: Vec<f64> = field.iter().map(|&at| results[at].overall.score().unwrap_or(f64::INFINITY)).collect();
        comparisons.extend(pairs_with_best(&scores).filter_map(|(a, b)| compare(field[a], field[b])));
    }
    comparisons
}

/// The series that `--against` names, or each axis of the file that it names.
fn references(wanted: &str, sides: &[OrderedSeries<'_>]) -> Result<Vec<usize>> {
    let file = wanted.rsplit(['/', '\\']).next();
    let in_file: Vec<usize> = (0..sides.len()).filter(|&at| Some(sides[at].series.source.as_str()) == file).collect();
    let subjects: std::collections::BTreeSet<&String> =
        in_file.iter().map(|&at| &sides[at].series.values.subject).collect();
    if in_file.len() > 1 && subjects.len() == in_file.len() && in_file.len() < sides.len() {
        return Ok(in_file);
    }
    let named: Vec<_> =
        sides.iter().map(|side| (side.series.name.as_str(), Some(side.series.source.as_str()))).collect();
    Ok(vec![find_reference(wanted, &named)?])
}

/// Each other series against the reference, overall and in every class.
pub fn gate(wanted: &str, margin: f64, sides: &[OrderedSeries<'_>]) -> Result<Gate> {
    let references = references(wanted, sides)?;
    let (first, mut challengers) = (sides[references[0]].series, Vec::new());
    let kind = score_of(&first.values.bars);
    let against = if references.len() > 1 { &first.source } else { &first.name };
    for new in (0..sides.len()).filter(|new| !references.contains(new)).map(|new| sides[new]) {
        let rivals = references.iter().find_map(|&old| ScoreRivals::new([new, sides[old]]));
        challengers.push(rivals.and_then(|rivals| challenge(&new.series.name, &rivals)).ok_or_else(|| {
            Error::input(format!("{} cannot be set against {}", name(&new.series.name), name(against)))
                .remedy("Both need to estimate the same thing, with finite error bars of the same form and levels.")
        })?);
    }
    let score = if kind == Score::Log { kind.words().to_owned() } else { format!("relative {}", kind.words()) };
    Ok(Gate::new(against, &score, margin, challengers))
}
