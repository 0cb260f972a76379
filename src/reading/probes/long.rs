//! Probes as a long table: a row for each probability or answer that the model gave.

use super::other_columns::OtherColumn;
use super::pairing;
use super::rows::{ANSWER, OutputColumn, ProbeColumns, choose, take};
use super::sides::{Outputs, Sides, Tally};
use super::variants::{Change, Contrasts};
use crate::error::Result;
use crate::import::table::Columns;
use crate::model::probes::Probe;
use crate::notice::{Notice, quoted};
use crate::options::{Options, catalogue};
use crate::reading::File;
use crate::reading::log::Log;
use crate::reading::scale::Scale;
use crate::vocabulary;
use crate::words::join;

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

    let contrasts = Contrasts::of(seen.variants, options)?;
    let gathered = seen.gathered.into_iter().zip(chosen.items.iter().chain(&chosen.others));
    let others: Vec<OtherColumn> = gathered.map(|(values, &column)| values.finish(&columns[column].name)).collect();
    let sides = pairing::sides(&outputs, &others, !chosen.items.is_empty(), &contrasts, options);
    for item in &sides.items {
        log.roles(columns, &[("item", (0..columns.len()).find(|&column| columns[column].name == item.name))]);
    }
    let unnamed = if several_files { file.name } else { "model" };
    let (mut tally, mut used) = (Tally::default(), vec![false; contrasts.baselines.len()]);
    let probe = |Change { variant, rows, baseline }: &Change| {
        let first_use = baseline.filter(|&baseline| !std::mem::replace(&mut used[baseline], true));
        let calls = (rows.len() + first_use.map_or(0, |baseline| contrasts.baselines[baseline].len())) as u64;
        let all = baseline.iter().flat_map(|&baseline| &contrasts.baselines[baseline]).chain(rows);
        let places: Vec<u32> = all.map(|&row| seen.places[row as usize]).collect();
        let origins = vec![crate::model::context::Origin { table: log.read_as.len() - 1, rows: places.len() }];
        Probe {
            context: crate::model::context::Context { places, origins, ..Default::default() },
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
    let used = contrasts.groups().map(|rows| rows.len() as u64).sum();
    log.sentence(&what_was_read(columns, &chosen, &sides, &tally), &pass.share_used(used));
    log.notice(pass.into_notices());
    log.notice(unused_columns(columns, &chosen, options));
    log.notice(pairing::notices(&sides, &tally, options));
    Ok(probes)
}

fn what_was_read(columns: &Columns, chosen: &ProbeColumns, sides: &Sides<'_>, tally: &Tally) -> String {
    let output = match chosen.output {
        OutputColumn::Numbers(Scale { column, top, .. }) => format!("{} (0 to {top})", quoted(&columns[column].name)),
        OutputColumn::Words(column) => quoted(&columns[column].name),
    };
    let items = join(sides.items.iter().map(|column| quoted(&column.name)));
    let pairing = if tally.paired_probes > 0 { format!("paired by {items}") } else { "unpaired".to_owned() };
    format!("{output} as the output under each {}, {pairing}", quoted(&columns[chosen.variant].name))
}

fn unused_columns(columns: &Columns, chosen: &ProbeColumns, options: &Options) -> impl Iterator<Item = Notice> {
    let count = columns.top_level(vocabulary::COUNT);
    let count = count.map(|_| Notice::new("count_ignored", "The count column was not used: each row is one sample."));
    let chose_numbers = matches!(chosen.output, OutputColumn::Numbers(_)) && !options.is_set(&catalogue::PROBABILITY);
    let is_worded = |&column: &usize| columns[column].profile.filled > columns[column].profile.fractions * 2;
    let answer =
        columns.first(ANSWER).filter(is_worded).filter(|_| chose_numbers && pairing::searches(options)).map(|column| {
            let name = quoted(&columns[column].name);
            Notice::new(
                "answer_ignored",
                format!("The numbers were compared, and {name} was not. --answer compares it."),
            )
        });
    count.into_iter().chain(answer)
}
