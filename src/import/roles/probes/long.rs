//! Probes as a long table: a row for each probability that the model gave.

use super::{Comparison, Design, Samples, TaskMode, kind_of};
use crate::error::{Error, Result};
use crate::import::log::Log;
use crate::import::notice::{BadRow, Notice, listed, quoted};
use crate::import::roles::pass::Refusal;
use crate::import::roles::scale::{Scale, Spreads};
use crate::import::table::{Cell, Columns, Row};
use crate::import::{File, limits, names};
use crate::options::{Options, catalogue};
use indexmap::IndexMap;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

#[derive(PartialEq)]
struct Plan {
    variant: usize,
    probability: Scale,
    node: Option<usize>,
    axis: Option<usize>,
    kind: Option<usize>,
    item: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    node: String,
    axis: String,
    kind: String,
    variant: String,
}

/// Each row's item (empty without an item column) and probability.
type Rows = Vec<(String, f64)>;

#[derive(Default)]
struct Seen {
    groups: IndexMap<Key, Rows, foldhash::fast::RandomState>,
    spreads: Spreads,
}

fn plan(columns: &Columns, seen: Option<&Seen>, options: &Options) -> Result<Plan> {
    let variant = columns.choose(options, &catalogue::VARIANT, names::VARIANT, |_| true)?;
    let variant = variant.ok_or_else(|| columns.lacks("the variant", &catalogue::VARIANT))?;
    let probability = columns
        .choose(options, &catalogue::PROBABILITY, names::PROBABILITY, |profile| profile.mostly(profile.numbers))?;
    let probability = probability.ok_or_else(|| columns.lacks("the probability", &catalogue::PROBABILITY))?;
    Ok(Plan {
        variant,
        probability: Scale::of(columns, probability, seen.map(|seen| &seen.spreads), options),
        node: columns.first(names::NODE),
        axis: columns.first(names::AXIS),
        kind: columns.first(&["kind"]),
        item: columns.first(names::ITEM),
    })
}

fn take(plan: &Plan, seen: &mut Seen, row: &Row<'_>) -> Result<(), Refusal> {
    let p = plan.probability.read(row, &mut seen.spreads, 1)?;
    let text = |cell: Cell<'_>| cell.text().into_owned();
    let required = |column: Option<usize>| column.map_or(Ok(String::new()), |column| row.filled(column).map(text));
    let kind = kind_of(Some(&row.optional(plan.kind).text()))
        .map_err(|_| BadRow::field("kind", "is neither explicit nor proxy"))?;
    let key = Key {
        node: required(plan.node)?,
        axis: text(row.optional(plan.axis)),
        kind,
        variant: required(Some(plan.variant))?,
    };
    let item = plan.item.map_or(Ok(String::new()), |column| row.filled(column).map(|item| item.id().into_owned()))?;
    seen.groups.entry(key).or_default().push((item, p));
    if seen.groups.len() > 10 * limits::GROUPS { Err(limits::too_many_groups("variants").into()) } else { Ok(()) }
}

pub fn read(file: &mut File<'_>, several_files: bool, options: &Options, log: &mut Log) -> Result<Vec<Comparison>> {
    let (plan, seen, pass) = file.table.read(options, |columns, seen| plan(columns, seen, options), take)?;
    let columns = &file.table.columns;
    log.notice(plan.probability.check(columns, &seen.spreads)?);
    if seen.groups.is_empty() {
        return Err(pass.nothing_usable(columns));
    }
    log.scaled(columns, "probability", plan.probability.column, plan.probability.top);
    log.roles(
        columns,
        &[
            ("variant", Some(plan.variant)),
            ("node", plan.node),
            ("axis", plan.axis),
            ("kind", plan.kind),
            ("item", plan.item),
        ],
    );
    log.notice(pass.into_notices());
    log.notice(
        columns
            .top_level(names::COUNT)
            .map(|_| Notice::new("count_ignored", "The count column was not used: each row is one sample.")),
    );

    let reference = options.text(&catalogue::BASELINE).unwrap_or_else(|| "baseline".to_owned());
    let exact = options.is_set(&catalogue::BASELINE) && seen.groups.keys().any(|key| key.variant == reference);
    let is_reference = |key: &Key| {
        if exact { key.variant == reference } else { names::normal(&key.variant) == names::normal(&reference) }
    };
    let (baselines, changes): (Vec<_>, Vec<_>) = seen.groups.iter().partition(|(key, _)| is_reference(key));
    if baselines.is_empty() || changes.is_empty() {
        let variants = listed(seen.groups.keys().map(|key| &key.variant).collect::<BTreeSet<_>>());
        let cause =
            format!("{} variant is called {}", if changes.is_empty() { "the only" } else { "no" }, quoted(&reference));
        return Err(
            Error::unclear(cause).remedy(format!("Name the reference with --baseline. Variants found: {variants}."))
        );
    }
    let mut references = References::of(&baselines);
    let mut unpaired = 0;
    let unnamed = if several_files { file.name } else { "model" };
    let found = changes.into_iter().map(|(key, rows)| {
        let (baseline, fresh) = references.find(key);
        let design = baseline.and_then(|baseline| design(baseline, rows, plan.item.is_some(), &mut unpaired));
        Comparison {
            node: if plan.node.is_some() { key.node.clone() } else { unnamed.to_owned() },
            axis: if key.axis.is_empty() { key.variant.clone() } else { key.axis.clone() },
            kind: key.kind.clone(),
            variant: Some(key.variant.clone()),
            calls: fresh + rows.len() as u64,
            design,
        }
    });
    let found = found.collect();
    let message = format!("Rows left out because their item has no partner on the other side: {unpaired}.");
    log.notice((unpaired > 0).then(|| Notice::new("item_unpaired", message).times(unpaired)));
    Ok(found)
}

/// Baseline rows by node, axis and kind, with whether a comparison has used them yet.
struct References<'a>(BTreeMap<[&'a str; 3], (Rows, bool)>);

impl<'a> References<'a> {
    fn of(baselines: &[(&'a Key, &Rows)]) -> Self {
        let mut groups: BTreeMap<_, (Rows, bool)> = BTreeMap::new();
        for (key, rows) in baselines {
            groups.entry([key.node.as_str(), &key.axis, &key.kind]).or_default().0.extend_from_slice(rows);
        }
        Self(groups)
    }

    /// The axis's own baseline, else the node's; and how many of its rows are used for the first time.
    fn find(&mut self, key: &'a Key) -> (Result<&Rows, String>, u64) {
        let (node, axis, kind) = (key.node.as_str(), key.axis.as_str(), key.kind.as_str());
        let of_node: Vec<[&str; 3]> =
            self.0.range([node, "", ""]..).map(|(key, _)| *key).take_while(|key| key[0] == node).take(2).collect();
        let tries = [[node, axis, kind], [node, axis, "explicit"], [node, "", kind], [node, "", "explicit"]];
        let found = tries.into_iter().find(|key| self.0.contains_key(key)).or((of_node.len() == 1).then(|| of_node[0]));
        match found.and_then(|key| self.0.get_mut(&key)) {
            Some((rows, used)) => (Ok(rows), if std::mem::replace(used, true) { 0 } else { rows.len() as u64 }),
            None => (Err("it has no baseline rows".to_owned()), 0),
        }
    }
}

/// Rows are put in order here, so that their order in the file changes no draw.
fn design(baseline: &Rows, changed: &Rows, paired: bool, unpaired: &mut u64) -> Result<Design, String> {
    let sorted = |rows: &'_ Rows| {
        let mut rows = rows.clone();
        rows.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        rows
    };
    let (mut before, mut after) = (sorted(baseline), sorted(changed));
    if paired {
        if let Some(twice) = before.windows(2).chain(after.windows(2)).find(|pair| pair[0].0 == pair[1].0) {
            return Err(format!(
                "item {} appears twice in one variant, so the rows cannot be paired",
                quoted(&twice[0].0)
            ));
        }
        let holds = |rows: &Rows, item: &String| rows.binary_search_by(|row| row.0.cmp(item)).is_ok();
        before.retain(|row| holds(&after, &row.0));
        after.retain(|row| holds(&before, &row.0));
        *unpaired += (baseline.len() + changed.len() - 2 * after.len()) as u64;
    }
    let samples = |rows: Rows| Samples { values: rows.iter().flat_map(|&(_, p)| [p, 1.0 - p]).collect(), width: 2 };
    Design::new(TaskMode::Choice, paired, Rc::new(samples(before)), samples(after))
}
