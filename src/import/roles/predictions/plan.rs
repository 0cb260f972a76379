//! Chooses the columns of a confidence table, or says why it cannot.

use super::attributes::AttributeChoice;
use super::context::ContextColumns;
use super::levels::Levels;
use super::{Reading, Seen};
use crate::error::{Error, Result};
use crate::import::log::Log;
use crate::import::names;
use crate::import::notice::{Notice, quoted};
use crate::import::roles::scale::Scale;
use crate::import::table::{Columns, Profile};
use crate::options::{Options, catalogue};

/// Names of numeric columns that are no forecaster's, whatever their values.
const BOOKKEEPING: names::Field = &[
    "",
    "id",
    "idx",
    "index",
    "row",
    "n",
    "no",
    "number",
    "unnamed:0",
    "year",
    "month",
    "week",
    "day",
    "date",
    "time",
    "timestamp",
    "age",
    "season",
    "fold",
    "seed",
    "epoch",
    "step",
    "turn",
    "weight",
    "tokens",
    "latency",
    "temperature",
];

#[derive(PartialEq)]
pub enum Stated {
    /// A series for each column. `inferred` columns were picked by their values, not their names.
    Columns { scales: Vec<Scale>, inferred: bool },
    /// A series for each column of numbers or words that only rank.
    Ranks(Vec<(usize, Option<Levels>)>),
    /// A probability or logit for every choice.
    Choices { column: usize, logits: bool },
    /// lm-evaluation-harness samples. When `doubled`, unconditional likelihoods follow the real ones.
    Harness { responses: usize, doubled: bool },
}

#[derive(PartialEq)]
pub enum Outcome {
    Binary(usize),
    Labels {
        truth: usize,
        predicted: usize,
    },
    /// The position of the right choice.
    Index(usize),
}

#[derive(PartialEq)]
pub struct Plan {
    pub stated: Stated,
    pub outcome: Outcome,
    pub reading: Reading,
    pub context: ContextColumns,
    /// Whether rows must be kept one by one, to pair with another series.
    pub pairs: bool,
    outcome_guessed: bool,
}

impl Plan {
    pub(super) fn choose(
        columns: &Columns,
        seen: Option<&Seen>,
        several_files: bool,
        options: &Options,
    ) -> Result<Self> {
        let mut plan = Self::choose_numbers(columns, seen, several_files, options)?;
        let mut taken: Vec<usize> = plan.context.in_use().chain(plan.outcome.columns()).collect();
        match &plan.stated {
            Stated::Columns { scales, .. } => taken.extend(scales.iter().map(|scale| scale.column)),
            Stated::Ranks(ranks) => taken.extend(ranks.iter().map(|rank| rank.0)),
            Stated::Choices { column, .. } => taken.push(*column),
            Stated::Harness { .. } => taken.extend(0..columns.len()),
        }
        plan.context.attributes = AttributeChoice::of(columns, taken, options)?;
        Ok(plan)
    }

    fn choose_numbers(columns: &Columns, seen: Option<&Seen>, several_files: bool, options: &Options) -> Result<Self> {
        let mut plan = Self {
            stated: Stated::Columns { scales: Vec::new(), inferred: false },
            outcome: Outcome::Binary(0),
            reading: Reading::TopLabel,
            context: ContextColumns::choose(columns, options)?,
            pairs: true,
            outcome_guessed: false,
        };
        let named: Vec<usize> = options
            .texts(&catalogue::CONFIDENCE)
            .iter()
            .map(|name| columns.named(name, &catalogue::CONFIDENCE))
            .collect::<Result<_>>()?;
        let given = options.text(&catalogue::READING).map(|name| match &name[..] {
            "event" => Reading::Event,
            "rank" => Reading::Rank,
            _ => Reading::TopLabel,
        });
        if let Some(responses) = columns.first(names::RESPONSES).filter(|_| named.is_empty()) {
            return plan.for_harness(columns, responses, options);
        }
        let stated = if named.is_empty() { known_confidence(columns, options)? } else { named };
        plan.pairs = several_files || stated.len() != 1;
        if let [column] = stated[..]
            && columns[column].profile.mostly(columns[column].profile.lists)
        {
            plan.stated = Stated::Choices { column, logits: columns[column].last_part().contains("logit") };
            plan.outcome = choice_outcome(columns, options)?;
            plan.reading = given.unwrap_or(Reading::TopLabel);
            return Ok(plan);
        }
        plan.outcome = plan.find_outcome(columns, &stated, options)?;
        plan.reading = given.unwrap_or(match plan.outcome {
            Outcome::Labels { .. } if seen.is_some_and(|seen| !seen.beyond_threshold) => Reading::Event,
            Outcome::Binary(column) if names::position(names::TOP_LABEL, columns[column].last_part()).is_none() => {
                Reading::Event
            }
            _ => Reading::TopLabel,
        });
        let ranks: Vec<_> = stated.iter().map(|&column| (column, Levels::of(&columns[column].profile))).collect();
        if !ranks.is_empty() && (given == Some(Reading::Rank) || ranks.iter().all(|rank| rank.1.is_some())) {
            return Ok(Self { stated: Stated::Ranks(ranks), reading: Reading::Rank, ..plan });
        }
        let inferred = stated.is_empty();
        let stated = if inferred { plan.forecasters(columns, options)? } else { stated };
        let scales =
            stated.iter().map(|&column| Scale::of(columns, column, seen.map(|seen| &seen.spreads), options)).collect();
        Ok(Self { stated: Stated::Columns { scales, inferred }, ..plan })
    }

    fn for_harness(self, columns: &Columns, responses: usize, options: &Options) -> Result<Self> {
        let accuracy =
            options.text(&catalogue::OUTCOME).map(|name| columns.named(&name, &catalogue::OUTCOME)).transpose()?;
        let accuracy = accuracy.or(columns.top_level(&["acc"])).ok_or_else(|| {
            Error::unclear("these lm-evaluation-harness samples have no “acc”, so the task has no log-likelihoods of choices to take a confidence from")
                .remedy(format!("Use a multiple-choice task. {}", columns.found()))
        })?;
        Ok(Self {
            stated: Stated::Harness { responses, doubled: columns.top_level(&["acc_mutual_info"]).is_some() },
            outcome: Outcome::Binary(accuracy),
            context: ContextColumns {
                // The document's own fields are the task's data, not instructions to the audit.
                class: (self.context.class)
                    .filter(|&column| options.is_set(&catalogue::CLASS) || !columns[column].name.contains('.')),
                synthetic: None,
                authority: None,
                series: columns.top_level(&["filter"]),
                id: columns.top_level(&["doc_id"]),
                ..self.context
            },
            ..self
        })
    }

    fn find_outcome(&mut self, columns: &Columns, stated: &[usize], options: &Options) -> Result<Outcome> {
        let whole = |&column: &usize| columns[column].profile.fractions == 0 && !stated.contains(&column);
        let labels = columns.first(names::TRUE_LABEL).zip(columns.first(names::PRED_LABEL).filter(whole));
        if let Some((truth, predicted)) =
            labels.filter(|_| !options.is_set(&catalogue::OUTCOME) && columns.first(names::TOP_LABEL).is_none())
        {
            return Ok(Outcome::Labels { truth, predicted });
        }
        if let Some(column) = columns.choose(options, &catalogue::OUTCOME, names::CORRECT, Profile::is_binary)? {
            return Ok(Outcome::Binary(column));
        }
        let binary =
            |&column: &usize| columns[column].profile.is_binary() && !stated.contains(&column) && !self.uses(column);
        match (0..columns.len()).filter(binary).collect::<Vec<_>>()[..] {
            [] => Err(columns.lacks("an outcome (yes or no, 1 or 0)", &catalogue::OUTCOME)),
            [column] => {
                self.outcome_guessed = true;
                Ok(Outcome::Binary(column))
            }
            ref several => Err(columns.ambiguous(several, &catalogue::OUTCOME)),
        }
    }

    fn uses(&self, column: usize) -> bool {
        self.context.in_use().any(|used| used == column)
    }

    /// Every other column that could hold probabilities.
    fn forecasters(&self, columns: &Columns, options: &Options) -> Result<Vec<usize>> {
        let taken = match self.outcome {
            Outcome::Binary(column) | Outcome::Index(column) => [column; 2],
            Outcome::Labels { truth, predicted } => [truth, predicted],
        };
        let possible = |&index: &usize| {
            let (name, profile) = (columns[index].last_part(), &columns[index].profile);
            let numeric = profile.filled == 0 || (profile.mostly(profile.numbers) && !profile.mostly(profile.steps));
            let other_role = [BOOKKEEPING, names::CORRECT, names::SYNTHETIC]
                .iter()
                .any(|field| names::position(field, name).is_some());
            let scaled = profile.spread.top(columns[index].percent).is_some() || options.is_set(&catalogue::SCALE);
            numeric
                && scaled
                && !other_role
                && !columns[index].name.to_lowercase().ends_with("_id")
                && !taken.contains(&index)
                && !self.uses(index)
        };
        let found: Vec<usize> = (0..columns.len()).filter(possible).collect();
        // Columns of only 0 and 1 may stand beside real forecasts, but alone they are just more labels.
        if found.iter().all(|&index| columns[index].profile.booleans == columns[index].profile.filled) {
            return Err(columns.lacks("a confidence", &catalogue::CONFIDENCE));
        }
        Ok(found)
    }

    pub fn notices(&self, columns: &Columns) -> Vec<Notice> {
        let mut notices = Vec::new();
        if let (true, Outcome::Binary(column)) = (self.outcome_guessed, &self.outcome) {
            let message = format!(
                "{} was taken as the outcome, as the only yes-or-no column. --outcome changes that.",
                quoted(&columns[*column].name)
            );
            notices.push(Notice::new("outcome_inferred", message));
        }
        notices
    }

    pub fn log(&self, columns: &Columns, log: &mut Log) {
        match self.stated {
            Stated::Columns { .. } => {}
            Stated::Ranks(ref ranks) => {
                ranks.iter().for_each(|rank| log.roles(columns, &[("confidence", Some(rank.0))]))
            }
            Stated::Choices { column, logits } => {
                log.roles(columns, &[(if logits { "logits" } else { "probabilities" }, Some(column))])
            }
            Stated::Harness { responses, .. } => log.roles(columns, &[("log-likelihoods", Some(responses))]),
        }
        log.roles(columns, &[("series", self.context.series)]);
        match self.outcome {
            Outcome::Labels { truth, predicted } if self.reading == Reading::TopLabel => {
                log.roles(columns, &[("true label", Some(truth)), ("predicted label", Some(predicted))]);
            }
            Outcome::Index(column) => log.roles(columns, &[("true label", Some(column))]),
            Outcome::Binary(column) | Outcome::Labels { truth: column, .. } => {
                log.roles(columns, &[("outcome", Some(column))])
            }
        }
        self.context.log(columns, self.pairs, log);
    }
}

/// The confidence column that goes by a known name, if there is one.
fn known_confidence(columns: &Columns, options: &Options) -> Result<Vec<usize>> {
    let lists = [names::PROBABILITIES, names::LOGITS].into_iter().find_map(|field| columns.first(field));
    if let Some(column) =
        lists.filter(|_| columns.first(&["confidence"]).is_none() || columns.first(names::TOP_LABEL).is_none())
        && (columns[column].profile.lists > 0 || columns[column].last_part() != "logits")
    {
        return Ok(vec![column]);
    }
    let plausible = |profile: &Profile| profile.mostly(profile.numbers + profile.lists);
    Ok(columns.choose(options, &catalogue::CONFIDENCE, names::CONFIDENCE, plausible)?.into_iter().collect())
}

fn choice_outcome(columns: &Columns, options: &Options) -> Result<Outcome> {
    let column = match options.text(&catalogue::OUTCOME) {
        Some(name) => columns.named(&name, &catalogue::OUTCOME)?,
        None => (columns.first(names::TRUE_LABEL).or(columns.first(names::CORRECT)))
            .ok_or_else(|| columns.lacks("the label of the right choice", &catalogue::OUTCOME))?,
    };
    let says_correct = names::position(names::TOP_LABEL, columns[column].last_part()).is_some();
    Ok(if says_correct { Outcome::Binary(column) } else { Outcome::Index(column) })
}
