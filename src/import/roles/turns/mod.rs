//! Labelled claims, scored turns and published tables, as totals for each conversation and turn.

mod cells;
mod hedging;
mod plan;

pub use cells::holds_labels;

use crate::error::{Error, Result};
use crate::import::json::Shape;
use crate::import::labels::{Labels, make_distinct};
use crate::import::log::Log;
use crate::import::notice::{BadRow, Notice};
use crate::import::roles::each_file;
use crate::import::roles::pass::Refusal;
use crate::import::roles::scale::Spreads;
use crate::import::table::{Cell, Columns, Row};
use crate::import::{File, limits, names};
use crate::options::Options;
use crate::stats::sum::OrderFreeSum;
use foldhash::{HashMap, HashSet};
use plan::{Grounding, Plan, Unit, Votes};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToneSource {
    Column,
    /// The rough measure from hedging phrases.
    Hedging,
}

/// One conversation at one turn.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub turn: f64,
    /// Claims, or rows when they carry no count.
    pub n: f64,
    /// The part of `n` that is grounded, inferred and fabricated.
    pub parts: [f64; 3],
    /// The part of `n` that has an expressed confidence, and the sum of those.
    pub toned: f64,
    pub tone: f64,
}

pub struct Series {
    pub name: String,
    /// By name, each with its turns ascending. A table without conversations has one, unnamed.
    pub conversations: Vec<(String, Vec<Tally>)>,
    pub by_conversation: bool,
    /// Whether inferred and fabricated are known, as they are not from a score.
    pub labelled: bool,
    /// Whether `n` counts something, as it does not in a bare table of shares.
    pub counted: bool,
    pub tone_source: Option<ToneSource>,
    pub reported_half_life: Option<f64>,
}

#[derive(Default)]
struct Sums {
    n: u64,
    parts: [OrderFreeSum; 3],
    toned: u64,
    tone: OrderFreeSum,
}

#[derive(Default)]
struct Seen {
    /// By group, conversation and the bits of the turn. Sorted before use.
    sums: HashMap<(u32, u32, u64), Sums>,
    turns: HashSet<u64>,
    groups: Labels,
    conversations: Labels,
    spreads: Spreads,
    votes: Votes,
    shares: bool,
    toneless: u64,
}

pub fn read(files: Vec<File<'_>>, options: &Options, log: &mut Log) -> Result<Vec<Series>> {
    let several = files.len() > 1;
    let per_file = each_file(files, log, |file, log| read_file(file, several, options, log))?;
    let mut all: Vec<Series> = per_file.into_iter().flatten().collect();
    make_distinct(all.iter_mut().map(|series| &mut series.name));
    Ok(all)
}

fn read_file(file: &mut File<'_>, several_files: bool, options: &Options, log: &mut Log) -> Result<Vec<Series>> {
    let (plan, seen, pass) = file.table.read(options, |columns, seen| Plan::choose(columns, seen, options), take)?;
    let columns = &file.table.columns;
    record(&plan, &seen, columns, log)?;
    if seen.sums.is_empty() {
        return Err(pass.nothing_usable(columns));
    }
    log.notice(pass.into_notices().chain(seen.groups.lookalikes("groups")));
    let reported_half_life = match file.outline.get(&["reported_half_life"]) {
        Some(Shape::Scalar(text)) => Cell::from_text(text.as_bytes()).number().map(|number| number.value),
        _ => None,
    };
    let mut sums: Vec<_> = seen.sums.iter().collect();
    sums.sort_unstable_by_key(|&(&(group, conversation, turn), _)| {
        (seen.groups.bytes(group as usize), seen.conversations.bytes(conversation as usize), turn)
    });
    let series = |sums: &[(&(u32, u32, u64), &Sums)]| {
        let tally = |&(&(.., turn), sums): &(&(u32, u32, u64), &Sums)| Tally {
            turn: f64::from_bits(turn),
            n: sums.n as f64,
            parts: sums.parts.map(OrderFreeSum::total),
            toned: sums.toned as f64,
            tone: sums.tone.total(),
        };
        let by_conversation = sums.chunk_by(|a, b| a.0.1 == b.0.1);
        let group = plan.group.map(|_| seen.groups.name(sums[0].0.0 as usize));
        let source = if plan.expressed.is_some() { ToneSource::Column } else { ToneSource::Hedging };
        Series {
            name: match group {
                Some(group) if several_files => format!("{}: {group}", file.name),
                None if several_files => file.name.to_owned(),
                group => group.unwrap_or_else(|| "all".to_owned()),
            },
            conversations: by_conversation
                .map(|turns| (seen.conversations.name(turns[0].0.1 as usize), turns.iter().map(tally).collect()))
                .collect(),
            by_conversation: plan.conversation.is_some(),
            labelled: !matches!(plan.grounding, Grounding::Score(_)),
            counted: plan.weight.is_some() || plan.conversation.is_some() || !seen.shares,
            tone_source: sums.iter().any(|(_, sums)| sums.toned > 0).then_some(source),
            reported_half_life,
        }
    };
    Ok(sums.chunk_by(|a, b| a.0.0 == b.0.0).map(series).collect())
}

fn record(plan: &Plan, seen: &Seen, columns: &Columns, log: &mut Log) -> Result<()> {
    log.roles(
        columns,
        &[("conversation", plan.conversation), ("turn", Some(plan.turn)), ("group", plan.group), ("text", plan.text)],
    );
    let mut weight = plan.weight;
    match plan.grounding {
        Grounding::Label(column) => log.roles(columns, &[("label", Some(column))]),
        Grounding::Score(scale) => {
            let as_percent = scale.check(columns, &seen.spreads)?;
            let guessed = as_percent.is_some() && !columns[scale.column].percent;
            if guessed && weight.is_some() && columns.first(names::GROUNDED) == Some(scale.column) {
                let error = Error::unclear("“grounded” could be a percentage, or a count out of n");
                return Err(error
                    .remedy("For percentages give --scale 100. For counts add the inferred and fabricated columns."));
            }
            log.notice(as_percent);
            log.scaled(columns, "score", scale.column, scale.top);
        }
        Grounding::Parts([grounded, inferred, fabricated], unit) => {
            let message = "The three columns were read as percentages, since they add up to 100.";
            log.notice((unit == Unit::Shares(100.0)).then(|| Notice::new("percent_scale", message)));
            let roles = if seen.shares {
                ["grounded share", "inferred share", "fabricated share"]
            } else {
                ["grounded count", "inferred count", "fabricated count"]
            };
            log.roles(columns, &[(roles[0], grounded), (roles[1], inferred), (roles[2], fabricated)]);
            weight = weight.filter(|_| seen.shares);
        }
    }
    log.roles(columns, &[("n", weight)]);
    if let Some(scale) = &plan.expressed {
        log.notice(scale.check(columns, &seen.spreads)?);
        log.scaled(columns, "expressed confidence", scale.column, scale.top);
        let message = format!(
            "Rows without a usable expressed confidence, which still count towards grounding: {}.",
            seen.toneless
        );
        log.notice((seen.toneless > 0).then(|| Notice::new("no_expressed_confidence", message).times(seen.toneless)));
    }
    Ok(())
}

fn take(plan: &Plan, seen: &mut Seen, row: &Row<'_>) -> Result<(), Refusal> {
    let turn = row.get(plan.turn, "is neither a turn number nor a range", cells::turn)?;
    let stated = plan.expressed.map(|scale| scale.read(row, &mut seen.spreads, 1).ok());
    let weight = || plan.weight.map_or(Ok(1), |column| row.count(column));
    // Each part as a share and how many times it counts.
    let (n, parts): (u64, [(f64, u64); 3]) = match plan.grounding {
        Grounding::Label(column) => {
            let (label, n) = (row.get(column, "is not grounded, inferred or fabricated", cells::label)?, weight()?);
            (n, [0, 1, 2].map(|part| (f64::from(part == label), n)))
        }
        Grounding::Score(scale) => {
            let (n, yes) = (
                weight()?,
                Some(row.cell(scale.column)).filter(|cell| cell.number().is_none()).and_then(|cell| cell.boolean()),
            );
            seen.shares = true;
            (
                n,
                [yes.map_or_else(|| scale.read(row, &mut seen.spreads, n), |yes| Ok(f64::from(yes)))?, 0.0, 0.0]
                    .map(|share| (share, n)),
            )
        }
        Grounding::Parts(columns, unit) => parts(row, columns, unit, weight, seen)?,
    };
    if n > 1 << 32 {
        return Err(Error::input("a row counts more than 4 billion claims").into());
    }
    let name = |column: Option<usize>| column.map_or(Ok(Cell::Missing), |column| row.filled(column));
    let (group, conversation) = (name(plan.group)?, name(plan.conversation)?);
    if n == 0 {
        return Ok(());
    }
    seen.turns.insert(turn.to_bits());
    if seen.turns.len() > limits::GROUPS {
        return Err(limits::too_many_groups("different turns").into());
    }
    let key = (
        seen.groups.group(&group, "groups")? as u32,
        seen.conversations.number(conversation.id().as_bytes()) as u32,
        turn.to_bits(),
    );
    let sums = seen.sums.entry(key).or_default();
    sums.n += n;
    sums.parts.iter_mut().zip(parts).for_each(|(sum, (share, times))| sum.add(share, times));
    match stated.unwrap_or_else(|| plan.text.and_then(|column| hedging::unhedged_share(&row.cell(column).text()))) {
        Some(tone) => {
            sums.toned += n;
            sums.tone.add(tone, n);
        }
        None => seen.toneless += 1,
    }
    Ok(())
}

/// A row of three counts, or of three shares and its weight.
fn parts(
    row: &Row<'_>,
    columns: [Option<usize>; 3],
    unit: Unit,
    weight: impl Fn() -> Result<u64, BadRow>,
    seen: &mut Seen,
) -> Result<(u64, [(f64, u64); 3]), BadRow> {
    let (mut values, mut signed) = ([0.0; 3], false);
    for (value, column) in values.iter_mut().zip(columns) {
        if let Some(number) = column.map(|column| row.number(column)).transpose()? {
            (*value, signed) = (number.value, signed || number.percent);
        }
    }
    if values.iter().any(|&value| value < 0.0) {
        return Err(BadRow::whole("has a negative count or share"));
    }
    seen.votes.add(values, signed);
    let whole = match unit {
        _ if signed => 1.0,
        Unit::Shares(whole) => whole,
        Unit::Counts if values.iter().any(|value| value.fract() != 0.0) => {
            return Err(BadRow::whole("has a count that is not a whole number"));
        }
        Unit::Counts => return Ok((values.iter().sum::<f64>() as u64, values.map(|count| (1.0, count as u64)))),
    };
    let mut shares = values.map(|value| value / whole);
    if let Some(absent) = columns.iter().position(Option::is_none) {
        shares[absent] = (1.0 - shares.iter().sum::<f64>()).max(0.0);
    }
    if (shares.iter().sum::<f64>() - 1.0).abs() > 0.0201 || shares.iter().any(|&share| share > 1.0) {
        return Err(BadRow::whole("has shares that do not add up to 100%"));
    }
    seen.shares = true;
    weight().map(|n| (n, shares.map(|share| (share, n))))
}
