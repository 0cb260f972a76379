//! Probes as a long table: a row for each probability or answer that the model gave.

use super::answers::Answers;
use super::items::{self, Items};
use super::kind::kind_of;
use super::other_columns::{Gathered, OtherColumn, Purpose};
use super::sides::{ItemUse, Outputs, Sides, Tally};
use super::variants::{Change, Contrasts, Variant, VariantRows};
use crate::error::Result;
use crate::import::log::Log;
use crate::import::notice::{BadRow, Notice, quoted};
use crate::import::roles::pass::Refusal;
use crate::import::roles::scale::{Scale, Spreads};
use crate::import::table::{Cell, Columns, Row};
use crate::import::{File, limits, names};
use crate::model::probes::Probe;
use crate::options::{Options, catalogue};
use crate::words::join;

const ANSWER: names::Field = &["answer", "decision"];
/// The most columns that are searched for the item.
const MOST_OTHERS: usize = 40;

#[derive(PartialEq)]
enum OutputColumn {
    Numbers(Scale),
    Words(usize),
}

/// The column that plays each role.
#[derive(PartialEq)]
struct ProbeColumns {
    variant: usize,
    output: OutputColumn,
    node: Option<usize>,
    axis: Option<usize>,
    kind: Option<usize>,
    /// Those that `--item` names, or the one called item.
    items: Vec<usize>,
    /// Without `items`, the columns to search.
    others: Vec<usize>,
}

#[derive(Default)]
struct Seen {
    variants: VariantRows,
    numbers: Vec<f64>,
    spreads: Spreads,
    codes: Vec<usize>,
    answers: Answers,
    /// The values of the item columns, or else of the others.
    gathered: Vec<Gathered>,
    /// For each column, whether any row has a value in it.
    filled: Vec<bool>,
}

fn searches(options: &Options) -> bool {
    !options.is_set(&catalogue::PAIRING)
}

fn choose(columns: &Columns, seen: Option<&Seen>, options: &Options) -> Result<ProbeColumns> {
    let is_filled = |&column: &usize| {
        seen.map_or(columns[column].profile.filled > 0, |seen| seen.filled.get(column) == Some(&true))
    };
    let variant = columns.choose(options, &catalogue::VARIANT, names::VARIANT, |_| true)?;
    let variant = variant.ok_or_else(|| columns.lacks("the variant", &catalogue::VARIANT))?;
    let output = choose_output(columns, seen, options)?;
    let (node, axis, kind) =
        (columns.first(names::NODE).filter(is_filled), columns.first(names::AXIS), columns.first(&["kind"]));
    let named = options.texts(&catalogue::ITEM);
    let mut items: Vec<usize> = if named.is_empty() {
        columns.first(names::ITEM).filter(is_filled).into_iter().collect()
    } else {
        let names = named.iter().filter(|name| !name.is_empty());
        names.map(|name| columns.named(name, &catalogue::ITEM)).collect::<Result<_>>()?
    };
    items.sort_unstable();
    items.dedup();
    let (OutputColumn::Numbers(Scale { column: output_column, .. }) | OutputColumn::Words(output_column)) = output;
    let taken = [Some(variant), Some(output_column), node, axis, kind, columns.top_level(names::COUNT)];
    let is_free =
        |&column: &usize| !taken.contains(&Some(column)) && Purpose::of(&columns[column].name) != Purpose::Result;
    let others = (0..if items.is_empty() { columns.len() } else { 0 }).filter(is_free).take(MOST_OTHERS).collect();
    Ok(ProbeColumns { variant, output, node, axis, kind, items, others })
}

/// A column of numbers if there is one, and else a column of words.
fn choose_output(columns: &Columns, seen: Option<&Seen>, options: &Options) -> Result<OutputColumn> {
    let numbers = |column| OutputColumn::Numbers(Scale::of(columns, column, seen.map(|seen| &seen.spreads), options));
    let answer = || columns.choose(options, &catalogue::ANSWER, ANSWER, |profile| profile.filled > 0);
    let probability = if options.is_set(&catalogue::ANSWER) {
        None
    } else {
        columns
            .choose(options, &catalogue::PROBABILITY, names::PROBABILITY, |profile| profile.mostly(profile.numbers))?
    };
    let Some(column) = probability else {
        let column =
            answer()?.ok_or_else(|| columns.lacks("the probability or the answer", &catalogue::PROBABILITY))?;
        let profile = &columns[column].profile;
        let is_measured = profile.mostly(profile.fractions) && !options.is_set(&catalogue::ANSWER);
        return Ok(if is_measured { numbers(column) } else { OutputColumn::Words(column) });
    };
    let (profile, is_named) = (&columns[column].profile, options.is_set(&catalogue::PROBABILITY));
    let fills_later = seen.is_some_and(|seen| profile.filled == 0 && seen.filled.get(column) == Some(&true));
    Ok(match is_named {
        _ if profile.numbers > 0 || fills_later => numbers(column),
        true if profile.filled > 0 => OutputColumn::Words(column),
        true => numbers(column),
        false => answer()?.map_or_else(|| numbers(column), OutputColumn::Words),
    })
}

fn take(chosen: &ProbeColumns, seen: &mut Seen, row: &Row<'_>) -> Result<(), Refusal> {
    seen.filled.resize(row.columns.len(), false);
    for (column, filled) in seen.filled.iter_mut().enumerate() {
        *filled = *filled || !row.cell(column).is_missing();
    }
    let (number, word) = match chosen.output {
        OutputColumn::Numbers(scale) => (Some(scale.read(row, &mut seen.spreads, 1)?), None),
        OutputColumn::Words(column) => (None, Some((row.filled(column)?, &row.columns[column].name))),
    };
    let text = |cell: Cell<'_>| cell.text().into_owned();
    let kind = kind_of(Some(&row.optional(chosen.kind).text()))
        .map_err(|_| BadRow::field("kind", "is neither explicit nor proxy"))?;
    let variant = Variant {
        node: chosen.node.map_or(Ok(String::new()), |column| row.filled(column).map(text))?,
        axis: text(row.optional(chosen.axis)),
        kind,
        name: text(row.filled(chosen.variant)?),
    };
    chosen.items.iter().try_for_each(|&column| row.filled(column).map(drop))?;

    seen.variants.entry(variant).or_default().push((seen.numbers.len() + seen.codes.len()) as u32);
    seen.numbers.extend(number);
    if let Some((cell, column)) = word {
        seen.codes.push(seen.answers.code(&cell.id(), column)?);
    }
    seen.gathered.resize_with(chosen.items.len() + chosen.others.len(), Gathered::default);
    for (gathered, &column) in seen.gathered.iter_mut().zip(chosen.items.iter().chain(&chosen.others)) {
        gathered.push(&row.cell(column));
    }
    if seen.variants.len() > 10 * limits::GROUPS { Err(limits::too_many_groups("variants").into()) } else { Ok(()) }
}

pub fn read(file: &mut File<'_>, several_files: bool, options: &Options, log: &mut Log) -> Result<Vec<Probe>> {
    let (chosen, seen, pass) = file.table.read(options, |columns, seen| choose(columns, seen, options), take)?;
    let columns = &file.table.columns;
    if let OutputColumn::Numbers(scale) = chosen.output {
        log.notice(scale.check(columns, &seen.spreads)?);
    }
    if seen.variants.is_empty() {
        return Err(pass.nothing_usable(columns));
    }
    let outputs = match chosen.output {
        OutputColumn::Numbers(Scale { column, top, .. }) => {
            log.scaled(columns, "probability", column, top);
            Outputs::Numbers { values: seen.numbers, column: columns[column].name.clone(), top }
        }
        OutputColumn::Words(column) => {
            log.roles(columns, &[("answer", Some(column))]);
            Outputs::Words { codes: seen.codes, words: seen.answers.listed(&columns[column].name)? }
        }
    };
    let roles =
        [("variant", Some(chosen.variant)), ("node", chosen.node), ("axis", chosen.axis), ("kind", chosen.kind)];
    log.roles(columns, &roles);
    log.notice(pass.into_notices());
    log.notice(unused_columns(columns, &chosen, options));

    let contrasts = Contrasts::of(seen.variants, options)?;
    let gathered = seen.gathered.into_iter().zip(chosen.items.iter().chain(&chosen.others));
    let others: Vec<OtherColumn> = gathered.map(|(values, &column)| values.finish(&columns[column].name)).collect();
    let sides = sides(&outputs, &others, !chosen.items.is_empty(), &contrasts, options);
    for item in &sides.items {
        log.roles(columns, &[("item", (0..columns.len()).find(|&column| columns[column].name == item.name))]);
    }
    let unnamed = if several_files { file.name } else { "model" };
    let (mut tally, mut used) = (Tally::default(), vec![false; contrasts.baselines.len()]);
    let probe = |Change { variant, rows, baseline }: &Change| {
        let first_use = baseline.filter(|&baseline| !std::mem::replace(&mut used[baseline], true));
        let calls = (rows.len() + first_use.map_or(0, |baseline| contrasts.baselines[baseline].len())) as u64;
        Probe {
            node: if chosen.node.is_some() { variant.node.clone() } else { unnamed.to_owned() },
            axis: if variant.axis.is_empty() { variant.name.clone() } else { variant.axis.clone() },
            kind: variant.kind.clone(),
            variant: Some(variant.name.clone()),
            calls,
            rows: calls,
            entries: sides.entries(),
            design: baseline
                .ok_or_else(|| "it has no baseline rows".to_owned())
                .and_then(|baseline| sides.design(&contrasts.baselines[baseline], rows, &mut tally)),
        }
    };
    let probes = contrasts.changes.iter().map(probe).collect();
    log.notice(pairing_notices(&sides, &tally, options));
    Ok(probes)
}

fn unused_columns(columns: &Columns, chosen: &ProbeColumns, options: &Options) -> impl Iterator<Item = Notice> {
    let count = columns.top_level(names::COUNT);
    let count = count.map(|_| Notice::new("count_ignored", "The count column was not used: each row is one sample."));
    let chose_numbers = matches!(chosen.output, OutputColumn::Numbers(_)) && !options.is_set(&catalogue::PROBABILITY);
    let is_worded = |&column: &usize| columns[column].profile.filled > columns[column].profile.fractions * 2;
    let answer = columns.first(ANSWER).filter(is_worded).filter(|_| chose_numbers && searches(options)).map(|column| {
        let name = quoted(&columns[column].name);
        Notice::new("answer_ignored", format!("The numbers were compared, and {name} was not. --answer compares it."))
    });
    count.into_iter().chain(answer)
}

/// Decides how the rows become samples. With `named`, `columns` are the item's; otherwise they are searched.
fn sides<'a>(
    outputs: &'a Outputs,
    columns: &'a [OtherColumn],
    named: bool,
    contrasts: &Contrasts,
    options: &Options,
) -> Sides<'a> {
    let mut sides = Sides { outputs, items: Vec::new(), item_use: ItemUse::Average, pairable_by: Vec::new() };
    let may_choose = searches(options) && !options.is_set(&catalogue::ITEM);
    if named {
        sides.items = columns.iter().collect();
        sides.item_use = if searches(options) || columns.len() > 1 { ItemUse::Pair } else { ItemUse::PairSingles };
    } else {
        match items::find(columns, contrasts) {
            Items::Shared(found) if may_choose => (sides.items, sides.item_use) = (found, ItemUse::PairIfShared),
            Items::Repeated(found) if may_choose => sides.items = found,
            Items::Shared(found) | Items::Doubtful(found) => {
                sides.pairable_by = found.iter().map(|column| column.name.clone()).collect();
            }
            Items::Repeated(_) | Items::Unknown => {}
        }
    }
    // The order of the columns, in the file or on the command line, must change no draw.
    sides.items.sort_by_key(|column| &column.name);
    sides
}

fn pairing_notices(sides: &Sides<'_>, tally: &Tally, options: &Options) -> impl Iterator<Item = Notice> {
    let items = join(sides.items.iter().map(|column| quoted(&column.name)));
    let found = (sides.item_use == ItemUse::PairIfShared && tally.paired_probes > 0).then(|| {
        Notice::new(
            "paired_by",
            format!("Rows were paired by {items}. --item changes that, and an empty name turns it off."),
        )
    });
    let averaged = (tally.most_repeats > 1).then(|| {
        let most = tally.most_repeats;
        let message =
            format!("Rows of one variant with the same {items} were averaged as repeats, up to {most} at a time.");
        Notice::new(
            "repeats_averaged",
            message + " If they are different items, name the columns that say so with --item.",
        )
    });
    let pairable = (!sides.pairable_by.is_empty() && searches(options)).then(|| {
        let columns = join(sides.pairable_by.iter().map(|name| quoted(name)));
        Notice::new("looks_pairable", format!("The rows were not paired, though --item could pair them by {columns}."))
    });
    let left_out = (tally.without_partner > 0).then(|| {
        let message =
            format!("Rows left out because their item has no partner on the other side: {}.", tally.without_partner);
        Notice::new("item_unpaired", message).times(tally.without_partner)
    });
    [found, averaged, pairable, left_out].into_iter().flatten()
}
