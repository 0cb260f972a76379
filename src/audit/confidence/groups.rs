//! The groups of the named attributes: their calibration, and how often each is selected.

use super::result::{Group, Grouping};
use crate::model::partition::Partition;
use crate::model::predictions::{Attribute, Predictions, Reading, Rows};
use crate::options::catalogue::ConfidenceOptions;
use crate::stats::forecasts::Forecast;
use crate::stats::interval::{Interval, ratio};
use crate::stats::special::{Z95, normal_critical};
use std::collections::BTreeMap;

/// A smaller group could give its members away, and is never listed.
pub const SMALLEST_LISTED: u64 = 5;
/// A smaller group is too uncertain to measure the others against.
pub const SMALLEST_COMPARED: u64 = 30;
/// The most groups of an intersection that are listed, largest first.
const MOST_CROSSED: usize = 10_000;
const CROSS: &str = " × ";

/// One group's value of each attribute, and its rows.
struct Members {
    values: Vec<String>,
    rows: Vec<u32>,
}

fn members(partitions: &[Partition<'_>], rows: &Rows) -> Vec<Members> {
    let mut all = vec![Members { values: Vec::new(), rows: rows.all().collect() }];
    for partition in partitions {
        let parts = partition.parts();
        let mut part_of = vec![usize::MAX; rows.len()];
        for (part, (_, selection)) in parts.iter().enumerate() {
            selection.iter().for_each(|&row| part_of[row as usize] = part);
        }
        let split = |group: Members| {
            let mut inner: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
            group.rows.into_iter().for_each(|row| inner.entry(part_of[row as usize]).or_default().push(row));
            let named = |(part, rows): (usize, _)| {
                Some(Members { values: [&group.values[..], &[parts.get(part)?.0.to_owned()]].concat(), rows })
            };
            inner.into_iter().filter_map(named).collect::<Vec<_>>()
        };
        all = all.into_iter().flat_map(split).collect();
    }
    all
}

/// The number from which a row is selected.
fn threshold(series: &Predictions, options: &ConfidenceOptions) -> Option<f64> {
    let given = options.threshold;
    match series.reading {
        Reading::TopLabel => None,
        Reading::Event => Some(if given > 1.0 { given / 100.0 } else { given }),
        Reading::Rank => {
            let mut values = series.rows.numbers.clone();
            values.sort_unstable_by(f64::total_cmp);
            values.dedup();
            // The usual 0.5 would select every row of a score that starts at 1, so its upper half is taken.
            let fits = given != ConfidenceOptions::default().threshold
                || (values[0] < given && values[values.len() - 1] <= 1.0);
            Some(if fits { given } else { values[values.len() / 2] })
        }
    }
}

/// `measure` gives the figures of a group from its name and rows.
pub(super) fn all<M: Default>(
    series: &Predictions,
    options: &ConfidenceOptions,
    measure: impl Fn(&str, &[u32]) -> M,
) -> Vec<Grouping<M>> {
    let rows = &series.rows;
    let named: Vec<&Attribute> = rows.attributes.iter().filter(|attribute| attribute.named).collect();
    if named.is_empty() {
        return Vec::new();
    }
    let partitions: Vec<Partition<'_>> = named.iter().map(|attribute| attribute.partition(rows)).collect();
    let threshold = threshold(series, options);
    let spans = (0..named.len()).map(|one| one..one + 1).chain((named.len() > 1).then_some(0..named.len()));
    let grouping = |span: std::ops::Range<usize>| {
        let columns: Vec<String> = named[span.clone()].iter().map(|attribute| attribute.column.clone()).collect();
        let mut groups = members(&partitions[span], rows);
        let found = groups.len();
        let mut sizes: Vec<u64> = groups.iter().map(|group| rows.size(&group.rows)).collect();
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        let smallest = sizes.get(MOST_CROSSED).map_or(0, |size| size + 1).max(SMALLEST_LISTED);
        groups.retain(|group| rows.size(&group.rows) >= smallest);
        let measured = |group: &Members| Group {
            values: group.values.clone(),
            metrics: measure(&group.values.join(CROSS), &group.rows),
            ..threshold.map_or_else(Group::default, |threshold| rates(rows, &group.rows, threshold))
        };
        let mut listed: Vec<Group<M>> = groups.iter().map(measured).collect();
        let large: Vec<bool> = groups.iter().map(|group| rows.size(&group.rows) >= SMALLEST_COMPARED).collect();
        Grouping {
            name: columns.join(CROSS),
            columns,
            threshold,
            threshold_level: threshold
                .filter(|_| !series.level_words.is_empty())
                .map(|number| series.level_name(number.ceil())),
            reference: add_ratios(&mut listed, &large, options.reference.as_deref()),
            groups_left_out: (found - listed.len()) as u64,
            rows: listed,
        }
    };
    spans.map(grouping).collect()
}

fn rates<M: Default>(rows: &Rows, group: &[u32], threshold: f64) -> Group<M> {
    let (selected, happened) =
        (|row: u32| rows.numbers[row as usize] >= threshold, |row: u32| rows.outcomes[row as usize]);
    let rate = |among: &dyn Fn(u32) -> bool, of: &dyn Fn(u32) -> bool| -> (Option<f64>, Option<Interval>) {
        let sample = rows.sample_of(group.iter().copied().filter(|&row| among(row)), |row| Forecast::new(0.0, of(row)));
        (sample.rows > 0.0).then(|| sample.hit_rate()).unzip()
    };
    let (selection_rate, selection_rate_interval) = rate(&|_| true, &selected);
    let (true_positive_rate, true_positive_rate_interval) = rate(&happened, &selected);
    let (false_positive_rate, false_positive_rate_interval) = rate(&|row| !happened(row), &selected);
    let (precision, precision_interval) = rate(&selected, &happened);
    Group {
        selection_rate,
        selection_rate_interval,
        true_positive_rate,
        true_positive_rate_interval,
        false_positive_rate,
        false_positive_rate_interval,
        precision,
        precision_interval,
        ..Group::default()
    }
}

/// Divides each group's selection rate by that of the `wanted` group, or else by the highest among
/// the `large` ones. Gives the name of that reference.
fn add_ratios<M>(groups: &mut [Group<M>], large: &[bool], wanted: Option<&str>) -> Option<String> {
    let selection = |group: &Group<M>| group.selection_rate.zip(group.selection_rate_interval);
    let named = groups.iter().position(|group| Some(group.values.join(CROSS).as_str()) == wanted);
    let candidates = || (0..groups.len()).rev().filter(|&group| large[group]);
    let highest = || {
        candidates().max_by(|&a, &b| {
            groups[a].selection_rate.unwrap_or(0.0).total_cmp(&groups[b].selection_rate.unwrap_or(0.0))
        })
    };
    let reference = named.or_else(highest)?;
    let base = selection(&groups[reference]).filter(|(rate, _)| *rate > 0.0)?;
    // The mark allows for all the pairs that could have been compared.
    let pairs = (groups.len() - 1).max(1) * if named.is_some() { 1 } else { candidates().count() };
    let stretch = normal_critical(0.025 / pairs as f64) / Z95;
    for (index, group) in groups.iter_mut().enumerate() {
        let Some(own) = selection(group) else { continue };
        let (value, [low, high]) = (own.0 / base.0, if index == reference { [1.0; 2] } else { ratio(own, base) });
        group.impact_ratio = Some(value);
        group.impact_ratio_interval = Some([Some(low), high.is_finite().then_some(high)]);
        let stretched = |(rate, interval): (f64, Interval)| {
            (rate, interval.map(|bound| (rate + stretch * (bound - rate)).max(0.0)))
        };
        group.under_four_fifths = index != reference && ratio(stretched(own), stretched(base))[1] < 0.8;
    }
    Some(groups[reference].values.join(CROSS))
}

/// The names that `--reference` may give.
pub(super) fn names(series: &Predictions) -> Vec<String> {
    let named = series.rows.attributes.iter().filter(|attribute| attribute.named);
    let partitions: Vec<Partition<'_>> = named.map(|attribute| attribute.partition(&series.rows)).collect();
    let all = partitions
        .chunks(1)
        .chain((partitions.len() > 1).then_some(&partitions[..]))
        .flat_map(|some| members(some, &series.rows));
    all.filter(|group| series.rows.size(&group.rows) >= SMALLEST_LISTED).map(|group| group.values.join(CROSS)).collect()
}
