//! The groups of each named attribute, and of all of them crossed.

use super::{Group, Grouping, Measurable};
use crate::model::context::Context;
use crate::model::partition::Partition;
use std::collections::BTreeMap;

/// A smaller group could give its members away, and is never listed.
pub const SMALLEST_LISTED: u64 = 5;
/// The most groups of an intersection that are listed, largest first.
const MOST_CROSSED: usize = 10_000;
pub(super) const CROSS: &str = " × ";

/// One group's value of each attribute, and its rows.
type Members = (Vec<String>, Vec<u32>);

fn members(partitions: &[Partition<'_>], order: impl Iterator<Item = u32>) -> Vec<Members> {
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
    let spans = (0..columns.len()).map(|one| one..one + 1).chain((columns.len() > 1).then_some(0..columns.len()));
    let grouping = |span: std::ops::Range<usize>| {
        let mut groups = members(&partitions[span.clone()], order());
        let mut sizes: Vec<u64> = groups.iter().map(|(_, rows)| context.size(rows)).collect();
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        let smallest = sizes.get(MOST_CROSSED).map_or(0, |size| size + 1).max(SMALLEST_LISTED);
        groups.retain(|(_, rows)| context.size(rows) >= smallest);
        let left_out = (sizes.len() - groups.len()) as u64;
        each(&columns[span], groups, left_out)
    };
    spans.map(grouping).collect()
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
        grouping
    };
    groupings(series.context(), || series.rows(), grouping)
}

/// The names of all the groups that are listed.
pub fn names(context: &Context) -> Vec<String> {
    let listed = groupings(context, || context.all(), |_, groups, _| groups);
    listed.into_iter().flatten().map(|(values, _)| values.join(CROSS)).collect()
}
