//! Chooses the columns of a decay table, and tells counts from shares.

use super::Seen;
use super::cells::holds_labels;
use crate::error::Result;
use crate::import::names;
use crate::import::roles::scale::Scale;
use crate::import::table::Columns;
use crate::options::{Options, catalogue};

#[derive(PartialEq)]
pub enum Grounding {
    Label(usize),
    Score(Scale),
    /// Grounded, inferred and fabricated. One of the last two may be absent from a table of shares.
    Parts([Option<usize>; 3], Unit),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Counts,
    /// Shares of this whole: 1 or 100.
    Shares(f64),
}

/// How many rows look like each unit.
#[derive(Default)]
pub struct Votes {
    rows: u64,
    fractions: u64,
    hundreds: u64,
    not_whole: u64,
}

impl Votes {
    /// `signed` parts had percent signs, and have been divided already.
    pub fn add(&mut self, parts: [f64; 3], signed: bool) {
        let (sum, whole) = (parts.iter().sum::<f64>(), parts.iter().all(|part| part.fract() == 0.0));
        if !signed && sum != 0.0 && !(whole && sum == 1.0) {
            self.rows += 1;
            self.not_whole += u64::from(!whole);
            self.fractions += u64::from(!whole && sum < 2.0);
            self.hundreds += u64::from((sum - 100.0).abs() <= 2.0 || (!whole && sum > 20.0));
        }
    }

    fn unit(&self, per_conversation: bool, weighted: bool) -> Unit {
        if self.fractions * 2 > self.rows || (self.rows == 0 && weighted) {
            Unit::Shares(1.0)
        } else if self.hundreds * 2 > self.rows
            && (!per_conversation || self.not_whole > 0 || (self.hundreds == self.rows && weighted))
        {
            Unit::Shares(100.0)
        } else {
            Unit::Counts
        }
    }
}

#[derive(PartialEq)]
pub struct Plan {
    pub turn: usize,
    pub grounding: Grounding,
    pub conversation: Option<usize>,
    pub group: Option<usize>,
    pub weight: Option<usize>,
    pub expressed: Option<Scale>,
    pub text: Option<usize>,
}

impl Plan {
    pub(super) fn choose(columns: &Columns, seen: Option<&Seen>, options: &Options) -> Result<Self> {
        let spreads = seen.map(|seen| &seen.spreads);
        let turn = columns.choose(options, &catalogue::TURN, names::TURN, |_| true)?;
        let turn = turn.ok_or_else(|| columns.lacks("the turn, and decay is measured over turns", &catalogue::TURN))?;
        let conversation = columns.optional(options, &catalogue::CONVERSATION, columns.first(names::CONVERSATION))?;
        let weight = columns.top_level(names::WEIGHT);
        let score = |column| Grounding::Score(Scale::of(columns, column, spreads, options));
        let label = columns.choose(options, &catalogue::LABEL, names::LABEL, holds_labels)?;
        let parts = [names::GROUNDED, names::INFERRED, names::FABRICATED].map(|field| columns.first(field));
        let grounding = match (label, parts) {
            _ if options.is_set(&catalogue::SCORE) => None,
            (Some(column), _) if options.is_set(&catalogue::LABEL) || holds_labels(&columns[column].profile) => {
                Some(Grounding::Label(column))
            }
            (_, [Some(column), None, None]) => Some(score(column)),
            (_, [Some(_), ..]) => Some(Grounding::Parts(
                parts,
                seen.map_or(Unit::Counts, |seen| seen.votes.unit(conversation.is_some(), weight.is_some())),
            )),
            _ => None,
        };
        let scored =
            || columns.choose(options, &catalogue::SCORE, names::SCORE, |profile| profile.mostly(profile.numbers));
        let grounding = match grounding {
            Some(found) => found,
            None => (scored()?.map(score).or(label.map(Grounding::Label))).ok_or_else(|| {
                columns
                    .lacks("grounding: labels (--label), the three shares, or a score from 0 to 1", &catalogue::SCORE)
            })?,
        };
        let numeric = |&column: &usize| columns[column].profile.numbers > 0 || columns[column].profile.filled == 0;
        let free = |&column: &usize| !matches!(&grounding, Grounding::Score(scale) if scale.column == column);
        let expressed = columns.first(names::EXPRESSED).filter(numeric).filter(free);
        Ok(Self {
            turn,
            conversation,
            weight,
            group: columns.optional(options, &catalogue::GROUP, columns.first(names::GROUP))?,
            expressed: expressed.map(|column| Scale::own(columns, column, spreads, options)),
            text: columns.first(names::TEXT).filter(|_| expressed.is_none()),
            grounding,
        })
    }
}
