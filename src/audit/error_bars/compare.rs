//! Is one series better than another, by their proper score?

use super::metrics::{dependence, quantile_score, score, score_of};
use super::result::{Comparison, Score, Series};
use crate::audit::gate::{Challenger, Change, Gate, LeftOut, find_reference};
use crate::audit::pairs;
use crate::error::{Error, Result};
use crate::model::estimates::{Bars, Estimates, RowLabels};
use crate::model::pairing::{RowPair, are_enough};
use crate::stats::errors::memory::{Caution, moments};
use crate::stats::interval::{Interval, implied_p_value};
use crate::stats::special::t95;
use crate::words::name;
use foldhash::HashMap;
use std::collections::BTreeMap;

/// A series with its rows in the order of time.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub series: &'a Estimates,
    pub rows: &'a [u32],
}

/// A mean with its variance.
struct Mean {
    value: f64,
    variance: f64,
    degrees: f64,
}

impl Mean {
    fn of(values: &[f64], labels: &RowLabels, rows: &[u32]) -> Self {
        let ((value, variance), n) = (moments(values), values.len() as f64);
        let dependence = dependence(labels, rows);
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

/// Two series whose scores mean the same.
struct Rivals<'a> {
    sides: [Side<'a>; 2],
    /// The rows that are the same cases, in the first side's order. Empty if they are unpaired.
    shared: Vec<RowPair>,
}

/// The rows with the same item, if they are half of the shorter series and most have the same truth.
///
/// Unlike the pairs of predictions, these keep the order of time, and any item may repeat.
fn shared_rows([a, b]: [Side<'_>; 2]) -> Vec<RowPair> {
    let (first, second) = (&a.series.labels, &b.series.labels);
    let mut shared: Vec<RowPair> = if first.items == second.items {
        a.rows.iter().map(|&row| [row, row]).collect()
    } else {
        // The repeats of an item pair in their order. `next` links each row to the one that follows it.
        let (mut waiting, mut next) = (HashMap::<u64, u32>::default(), vec![None; b.rows.len()]);
        for &row in b.rows.iter().rev() {
            next[row as usize] = waiting.insert(second.items[row as usize], row);
        }
        let partner = |&row: &u32| {
            let item = first.items[row as usize];
            let other = waiting.remove(&item)?;
            waiting.extend(next[other as usize].map(|following| (item, following)));
            Some([row, other])
        };
        a.rows.iter().filter_map(partner).collect()
    };
    let differ = |&&[own, other]: &&RowPair| {
        let truths = [first.truths[own as usize], second.truths[other as usize]];
        !truths.contains(&0) && truths[0].abs_diff(truths[1]) > 8
    };
    if !are_enough(shared.len(), [a.rows.len(), b.rows.len()])
        || shared.iter().filter(differ).count() * 5 > shared.len()
    {
        shared.clear();
    }
    shared
}

impl<'a> Rivals<'a> {
    fn new(sides: [Side<'a>; 2]) -> Option<Self> {
        let [a, b] = sides.map(|side| side.series);
        let fit = match (&a.bars, &b.bars) {
            (Bars::States(a), Bars::States(b)) => a.axes.len() == b.axes.len(),
            (Bars::Quantiles(a), Bars::Quantiles(b)) => {
                a.levels.iter().filter(|level| b.levels.contains(level)).count() > 1
            }
            _ => true,
        };
        let are_alike = fit && a.subject == b.subject && score_of(&a.bars) == score_of(&b.bars);
        are_alike.then(|| Self { sides, shared: shared_rows(sides) })
    }

    /// One side's score of a row. Quantiles count only if the other side has them too, in the `partner` if there is one.
    fn score(&self, side: usize, row: u32, partner: Option<u32>) -> Option<f64> {
        match [side, 1 - side].map(|side| &self.sides[side].series.bars) {
            [Bars::Quantiles(own), Bars::Quantiles(other)] => quantile_score(own, row, |position| {
                let theirs = other.levels.binary_search_by(|level| level.total_cmp(&own.levels[position]));
                theirs.is_ok_and(|theirs| partner.is_none_or(|partner| !other.row(partner)[theirs].is_nan()))
            }),
            [bars, _] => Some(score(bars, row)),
        }
    }

    fn paired(&self, shared: &[[u32; 2]]) -> Option<Difference> {
        let has_clusters = |side: usize| !self.sides[side].series.labels.clusters.is_empty();
        let guide = usize::from(has_clusters(1) && !has_clusters(0));
        let (mut rows, mut differences, mut total) = (Vec::new(), Vec::new(), 0.0);
        for &[a, b] in shared {
            if let Some((new, old)) = self.score(0, a, Some(b)).zip(self.score(1, b, Some(a))) {
                rows.push([a, b][guide]);
                differences.push(new - old);
                total += old;
            }
        }
        (!rows.is_empty()).then(|| Difference {
            n: rows.len() as u64,
            mean: Mean::of(&differences, &self.sides[guide].series.labels, &rows),
            reference: total / rows.len() as f64,
        })
    }

    fn unpaired(&self, rows: [&[u32]; 2]) -> Option<Difference> {
        let mean = |side: usize| {
            let scored = rows[side].iter().filter_map(|&row| Some((row, self.score(side, row, None)?)));
            let (rows, scores): (Vec<u32>, Vec<f64>) = scored.unzip();
            (!rows.is_empty()).then(|| Mean::of(&scores, &self.sides[side].series.labels, &rows))
        };
        let (new, old) = (mean(0)?, mean(1)?);
        Some(Difference { n: rows[0].len() as u64, reference: old.value, mean: new.minus(old) })
    }

    fn is_paired(&self) -> bool {
        !self.shared.is_empty()
    }

    fn overall(&self) -> Option<Difference> {
        if self.is_paired() { self.paired(&self.shared) } else { self.unpaired(self.sides.map(|side| side.rows)) }
    }

    fn class(&self, side: usize, row: u32) -> Option<&'a str> {
        let classes = self.sides[side].series.labels.classes.as_ref()?;
        Some(&classes.names[usize::from(classes.codes[row as usize]).checked_sub(1)?])
    }

    /// What the first side lacks of the second.
    fn left_out(&self, compared: &[Change]) -> Option<LeftOut> {
        let (rows, mut sizes) = (self.sides[1].rows, BTreeMap::<&str, u64>::new());
        rows.iter().filter_map(|&row| self.class(1, row)).for_each(|class| *sizes.entry(class).or_default() += 1);
        LeftOut::of(
            rows.len() as u64,
            self.is_paired().then_some(self.shared.len() as u64),
            sizes.into_iter(),
            compared,
        )
    }

    fn by_class(&self) -> Vec<(&'a str, Difference)> {
        let mut pairs = BTreeMap::<&str, Vec<RowPair>>::new();
        for &[a, b] in &self.shared {
            self.class(0, a)
                .or(self.class(1, b))
                .into_iter()
                .for_each(|class| pairs.entry(class).or_default().push([a, b]));
        }
        let mut apart = BTreeMap::<&str, [Vec<u32>; 2]>::new();
        for side in (0..2).filter(|_| !self.is_paired()) {
            for &row in self.sides[side].rows {
                self.class(side, row).into_iter().for_each(|class| apart.entry(class).or_default()[side].push(row));
            }
        }
        let paired = pairs.into_iter().filter_map(|(class, shared)| Some((class, self.paired(&shared)?)));
        paired.chain(apart.into_iter().filter_map(|(class, [a, b])| Some((class, self.unpaired([&a, &b])?)))).collect()
    }
}

/// Among series with one subject and score: every pair of up to six, and beyond that each with the first and the best.
pub fn all(results: &[Series], sides: &[Side<'_>]) -> Vec<Comparison> {
    let mut fields = BTreeMap::<(&str, u8), Vec<usize>>::new();
    for (index, series) in results.iter().enumerate() {
        fields.entry((&series.subject, series.score as u8)).or_default().push(index);
    }
    let compare = |a: usize, b: usize| {
        let rivals = Rivals::new([sides[a], sides[b]])?;
        let Difference { n, mean, .. } = rivals.overall()?;
        Some(Comparison {
            a: results[a].name.clone(),
            b: results[b].name.clone(),
            score: results[a].score,
            paired: rivals.is_paired(),
            n_paired: rivals.is_paired().then_some(n),
            difference: mean.value,
            interval: mean.interval(),
            p_value: implied_p_value(mean.interval(), mean.degrees),
        })
    };
    let mut comparisons = Vec::new();
    for field in fields.values() {
        let score = |at: usize| results[field[at]].overall.score().unwrap_or(f64::INFINITY);
        let best =
            (0..field.len()).min_by(|&a, &b| score(a).total_cmp(&score(b))).filter(|&best| best > 0 && field.len() > 6);
        let with_best = best.into_iter().flat_map(|best| {
            (1..field.len()).filter(move |&other| other != best).map(move |other| (best.min(other), best.max(other)))
        });
        comparisons.extend(pairs(field.len()).chain(with_best).filter_map(|(a, b)| compare(field[a], field[b])));
    }
    comparisons
}

/// The series that `--against` names, or each axis of the file that it names.
fn references(wanted: &str, sides: &[Side<'_>]) -> Result<Vec<usize>> {
    let file = wanted.rsplit(['/', '\\']).next();
    let in_file: Vec<usize> = (0..sides.len()).filter(|&at| Some(sides[at].series.source.as_str()) == file).collect();
    let subjects: std::collections::BTreeSet<&String> = in_file.iter().map(|&at| &sides[at].series.subject).collect();
    if in_file.len() > 1 && subjects.len() == in_file.len() && in_file.len() < sides.len() {
        return Ok(in_file);
    }
    let named: Vec<_> =
        sides.iter().map(|side| (side.series.name.as_str(), Some(side.series.source.as_str()))).collect();
    Ok(vec![find_reference(wanted, &named)?])
}

/// Each other series against the reference, overall and in every class.
///
/// A score in the truth's unit has no natural size, so changes and the margin are shares of the reference's score.
/// The log score has no unit, and its changes are taken as they are.
pub fn gate(wanted: &str, margin: f64, sides: &[Side<'_>]) -> Result<Gate> {
    let references = references(wanted, sides)?;
    let (first, mut challengers) = (sides[references[0]].series, Vec::new());
    let kind = score_of(&first.bars);
    let against = if references.len() > 1 { &first.source } else { &first.name };
    let change = |class: Option<&str>, Difference { n, mean, reference }: Difference| {
        // The floor keeps the change finite where the reference has no loss at all.
        let unit = if kind == Score::Log { 1.0 } else { reference.max(mean.value.abs() * 1e-9).max(1e-100) };
        Change::new(class, n, (mean.value / unit, mean.interval().map(|bound| bound / unit)), mean.degrees)
    };
    for new in (0..sides.len()).filter(|new| !references.contains(new)).map(|new| sides[new]) {
        let rivals = references.iter().find_map(|&old| Rivals::new([new, sides[old]]));
        let Some((overall, rivals)) = rivals.and_then(|rivals| Some((rivals.overall()?, rivals))) else {
            return Err(Error::input(format!("{} cannot be set against {}", name(&new.series.name), name(against)))
                .remedy("Both need to estimate the same thing, with error bars of the same form and levels."));
        };
        let classes: Vec<_> =
            rivals.by_class().into_iter().map(|(class, difference)| change(Some(class), difference)).collect();
        challengers.push(Challenger {
            name: new.series.name.clone(),
            paired: rivals.is_paired(),
            overall: change(None, overall),
            accuracy: None,
            left_out: rivals.left_out(&classes),
            classes,
        });
    }
    let score = if kind == Score::Log { kind.words().to_owned() } else { format!("relative {}", kind.words()) };
    Ok(Gate::new(against, &score, margin, challengers))
}
