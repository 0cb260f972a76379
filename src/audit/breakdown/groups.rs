//! The groups of each named attribute, and of each two crossed.

use super::risk::RISK;
use super::{Group, Grouping, Measurable, Measurement};
use crate::model::context::{Context, SMALLEST_LISTED};
use crate::model::partition::Partition;
use std::collections::BTreeMap;

/// The most groups of an intersection that are tested, largest first, and the most that are listed for their size.
const MOST_CROSSED: usize = 10_000;
const LARGEST_CROSSED: usize = 24;
pub(super) const CROSS: &str = " × ";

/// One group's value of each attribute, and its rows.
type Members = (Vec<String>, Vec<u32>);

fn members(partitions: &[&Partition<'_>], order: impl Iterator<Item = u32>) -> Vec<Members> {
    let mut all: Vec<Members> = vec![(Vec::new(), order.collect())];
    for partition in partitions {
        let mut part_of = vec![0; partition.coded.codes.len()];
        let parts = partition.parts(0..part_of.len() as u32);
        for (part, (_, rows)) in parts.iter().enumerate() {
            rows.iter().for_each(|&row| part_of[row as usize] = part);
        }
        let split = |(values, rows): Members| {
            let mut inner: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
            rows.into_iter().for_each(|row| inner.entry(part_of[row as usize]).or_default().push(row));
            let named = |(part, rows): (usize, _)| ([&values[..], &[parts[part].0.to_owned()]].concat(), rows);
            inner.into_iter().map(named).collect::<Vec<_>>()
        };
        all = all.into_iter().flat_map(split).collect();
    }
    all
}

/// `each` is given the columns of a grouping, its groups that may be listed, and the number of the others.
fn groupings<T, I: Iterator<Item = u32>>(
    context: &Context,
    order: impl Fn() -> I,
    each: impl Fn(&[String], Vec<Members>, u64) -> T,
) -> Vec<T> {
    let named = context.attributes.iter().filter(|attribute| attribute.named);
    let (columns, partitions): (Vec<String>, Vec<Partition<'_>>) =
        named.map(|attribute| (attribute.column.clone(), attribute.partition(context))).unzip();
    let singles = (0..columns.len()).map(|one| vec![one]);
    let pairs = (0..columns.len()).flat_map(|first| (first + 1..columns.len()).map(move |second| vec![first, second]));
    let grouping = |crossed: Vec<usize>| {
        let mut groups = members(&crossed.iter().map(|&one| &partitions[one]).collect::<Vec<_>>(), order());
        let mut sizes: Vec<u64> = groups.iter().map(|(_, rows)| context.size(rows)).collect();
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        let smallest = sizes.get(MOST_CROSSED).map_or(0, |size| size + 1).max(SMALLEST_LISTED);
        groups.retain(|(_, rows)| context.size(rows) >= smallest);
        let left_out = (sizes.len() - groups.len()) as u64;
        each(&crossed.iter().map(|&one| columns[one].clone()).collect::<Vec<_>>(), groups, left_out)
    };
    singles.chain(pairs).map(grouping).collect()
}

pub(super) fn all<S: Measurable>(series: &S) -> Vec<Grouping<S::Metrics>> {
    let grouping = |columns: &[String], groups: Vec<Members>, groups_left_out| {
        let measured = |(values, rows): Members| {
            (Group { metrics: series.measure(&values.join(CROSS), &rows), values, ..Group::default() }, rows)
        };
        let (rows, members): (Vec<_>, Vec<_>) = groups.into_iter().map(measured).unzip();
        let (name, columns) = (columns.join(CROSS), columns.to_vec());
        let mut grouping = Grouping { name, columns, rows, groups_left_out, ..Grouping::default() };
        series.compare_groups(&mut grouping, &members);
        if grouping.columns.len() > 1 {
            shorten(&mut grouping);
        }
        grouping
    };
    groupings(series.context(), || series.rows(), grouping)
}

/// Keeps an intersection's largest groups, its reference, and any group that a verdict or a mark could single out.
fn shorten<M: Measurement>(grouping: &mut Grouping<M>) {
    let mut sizes: Vec<u64> = grouping.rows.iter().map(|group| group.metrics.size()).collect();
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    let Some(&small) = sizes.get(LARGEST_CROSSED) else { return };
    let (level, reference) = (RISK / sizes.len() as f64, grouping.reference.clone());
    grouping.rows.retain(|group| {
        let stands_out = group.under_four_fifths || group.metrics.p_value() <= level;
        group.metrics.size() > small || stands_out || Some(group.label()) == reference
    });
    grouping.groups_unlisted = (sizes.len() - grouping.rows.len()) as u64;
}

/// The names of all the groups that are listed.
pub fn names(context: &Context) -> Vec<String> {
    let listed = groupings(context, || context.all(), |_, groups, _| groups);
    listed.into_iter().flatten().map(|(values, _)| values.join(CROSS)).collect()
}
