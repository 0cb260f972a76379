//! Adds up the rows of a decay table by series, conversation and turn.

use super::columns::{Grounding, Magnitudes, TurnColumns};
use super::parts::{self, Claims};
use super::{cells, headings, hedging};
use crate::error::Error;
use crate::import::table::{Cell, Row};
use crate::limits;
use crate::model::turns::Tally;
use crate::notice::BadRow;
use crate::reading::labels::Labels;
use crate::reading::pass::Refusal;
use crate::stats::sum::OrderFreeSum;
use foldhash::HashSet;
use indexmap::IndexMap;

/// Numbers in the [`Totals`]' lists of names, and the bits of the turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub group: u32,
    pub series: u32,
    pub conversation: u32,
    pub turn: u64,
}

#[derive(Default)]
pub struct Sums {
    pub places: Vec<u32>,
    n: u64,
    parts: [OrderFreeSum; 3],
    toned: u64,
    tone: OrderFreeSum,
}

impl Sums {
    pub fn tally(&self, key: Key) -> Tally {
        Tally {
            turn: f64::from_bits(key.turn),
            n: self.n as f64,
            parts: self.parts.map(OrderFreeSum::total),
            toned: self.toned as f64,
            tone: self.tone.total(),
        }
    }
}

#[derive(Default)]
pub struct Totals {
    /// In the order of the rows, which keeps a conversation's turns close together in memory.
    pub sums: IndexMap<Key, Sums, foldhash::fast::RandomState>,
    turns: HashSet<u64>,
    pub groups: Labels,
    pub series: Labels,
    pub conversations: Labels,
    pub metrics: Labels,
    /// By metric, whether its name says that it falls with grounding.
    falling_metrics: Vec<bool>,
    pub magnitudes: Magnitudes,
    /// Whether some row gave shares or a score, and not counts or a label.
    pub shares: bool,
    /// Whether some score was taken from 1.
    pub turned_round: bool,
    /// Whether some row's counts do not add up to its `n`.
    pub off_n: bool,
    pub used: u64,
    /// Rows such as "Total", which are skipped with no loss.
    pub summaries: u64,
    pub toneless: u64,
}

impl Totals {
    pub fn take(&mut self, chosen: &TurnColumns, row: &Row<'_>) -> Result<(), Refusal> {
        let turn = row.get(chosen.turn, "is neither a turn number nor a range", cells::turn);
        let turn = turn.inspect_err(|_| self.summaries += u64::from(cells::is_summary(&row.cell(chosen.turn))))?;
        let metric = chosen.metric.map(|column| self.metric_falls(&row.cell(column))).transpose()?;
        let stated = chosen.expressed.map(|scale| scale.read(row, &mut self.magnitudes.spreads, 1).ok());
        let claims = self.claims(chosen, row, chosen.rises.map_or(metric == Some(true), |rises| !rises))?;
        let n = match claims {
            Claims::Counted(counts) => counts.into_iter().fold(0, u64::saturating_add),
            Claims::Shared { n, .. } => n,
        };
        if n > 1 << 32 {
            return Err(Error::input("a row counts more than 4 billion claims").into());
        }
        let name = |column: Option<usize>| column.map_or(Ok(Cell::Missing), |column| row.filled(column));
        let (group, conversation) = (name(chosen.group)?, name(chosen.conversation)?);
        self.used += 1;
        if n == 0 {
            return Ok(());
        }
        self.turns.insert(turn.to_bits());
        if self.turns.len() > limits::GROUPS {
            return Err(limits::too_many_groups("different turns").into());
        }
        let key = Key {
            group: self.groups.group(&group, "groups")? as u32,
            series: self.series.group(&chosen.series.map_or(Cell::Missing, |column| row.cell(column)), "series")?
                as u32,
            conversation: self.conversations.number(conversation.id().as_bytes()) as u32,
            turn: turn.to_bits(),
        };
        let sums = self.sums.entry(key).or_default();
        sums.n += n;
        sums.places.push(row.place.row as u32 - 1);
        for (part, sum) in sums.parts.iter_mut().enumerate() {
            match claims {
                Claims::Counted(counts) => sum.add(1.0, counts[part]),
                Claims::Shared { shares, .. } => sum.add(shares[part], n),
            }
        }
        match stated.unwrap_or_else(|| chosen.text.and_then(|column| hedging::unhedged_share(&row.cell(column).text())))
        {
            Some(tone) => {
                sums.toned += n;
                sums.tone.add(tone, n);
            }
            None => self.toneless += 1,
        }
        Ok(())
    }

    fn metric_falls(&mut self, metric: &Cell<'_>) -> Result<bool, Error> {
        let number = self.metrics.group(metric, "metrics")?;
        if number == self.falling_metrics.len() {
            self.falling_metrics.push(headings::rises_with_grounding(&metric.text()) == Some(false));
        }
        Ok(self.falling_metrics[number])
    }

    /// `falls` if a high score means little grounding.
    fn claims(&mut self, chosen: &TurnColumns, row: &Row<'_>, falls: bool) -> Result<Claims, BadRow> {
        let weight = || chosen.weight.map_or(Ok(1), |column| row.count(column));
        let claims = match chosen.grounding {
            Grounding::Label(column) => {
                let (label, n) = (row.get(column, "is not grounded, inferred or fabricated", cells::label)?, weight()?);
                return Ok(Claims::Counted([0, 1, 2].map(|part| if part == label { n } else { 0 })));
            }
            Grounding::Score(scale) => {
                let (n, cell) = (weight()?, row.cell(scale.column));
                let score = match cell.boolean().filter(|_| cell.number().is_none()) {
                    Some(yes) => f64::from(yes),
                    None => scale.read(row, &mut self.magnitudes.spreads, n)?,
                };
                self.turned_round |= falls;
                Claims::Shared { n, shares: [if falls { 1.0 - score } else { score }, 0.0, 0.0] }
            }
            Grounding::Parts(columns, unit) => parts::read(row, columns, unit, weight, &mut self.magnitudes.votes)?,
        };
        match claims {
            Claims::Shared { .. } => self.shares = true,
            Claims::Counted(counts) if chosen.weight.is_some() => {
                self.off_n |= weight().is_ok_and(|n| n != counts.into_iter().fold(0, u64::saturating_add));
            }
            Claims::Counted(_) => {}
        }
        Ok(claims)
    }
}
