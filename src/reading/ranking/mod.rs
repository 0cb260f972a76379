//! Where the known names do not settle a table, every audit proposes whole readings and one ranking weighs them.
//!
//! The best is taken if it is well supported and clearly ahead. Otherwise the likeliest are offered.

mod complete;
mod evidence;

pub use complete::{WholeReading, complete};
pub use evidence::{Evidence, Proposal};

use super::file::File;
use super::log::Log;
use super::{audit, estimates, predictions};
use crate::error::{Error, Result};
use crate::frame::Cell;
use crate::notice::{cut_short, quoted};
use crate::options::catalogue::*;
use crate::options::{Audit, Options, Spec};
use crate::question::{Answer, Question};
use crate::vocabulary;
use evidence::{LEAD, PLAUSIBLE, WELL_SUPPORTED};

/// The options that give a column its role. A question about one of them is the ranking's to answer.
const ROLES: &[&Spec] = &[&CONFIDENCE, &OUTCOME, &POSITIVE, &PREDICTED, &READING, &ACTUAL, &ESTIMATE, &DEVIATION];
/// The most proposals that are tried, and the most readings that a question offers and that its text names.
const TRIED: usize = 8;
const OFFERED: usize = 5;
const IN_TEXT: usize = 3;

/// Whether a question about this option is about a fact that a file cannot hold, such as a scale or a level.
fn is_fact(option: &str) -> bool {
    !is_role(option) && option != WHERE.key
}

fn is_role(option: &str) -> bool {
    ROLES.iter().any(|spec| spec.key == option)
}

/// The reading to take in place of the `doubt` about these files, or else the question to ask.
pub fn settle(
    doubt: Error,
    files: &[File],
    options: &Options,
    read: impl Fn(Audit, &Options) -> Result<Log>,
) -> Result<WholeReading> {
    let is_about_roles = doubt.0.question.as_ref().is_some_and(|question| is_role(&question.option));
    let mut readings = Vec::new();
    for proposal in is_about_roles.then(|| proposals(files, options)).flatten().into_iter().flatten().take(TRIED) {
        let answer = Answer { why: proposal.why(), ..Answer::new("", proposal.settings.iter().cloned()) };
        let read = |options: &Options| Ok((proposal.audit, read(proposal.audit, options)?));
        for reading in complete(answer, options, &read) {
            let is_certain = !proposal.supposes && reading.answer.settings.len() == proposal.settings.len();
            readings.push((proposal.weight(), is_certain, reading));
        }
    }
    match &readings[..] {
        [] if is_about_roles && !options.is_set(&ROWS) => Err(offering_inner_rows(doubt, files)),
        [] => Err(doubt),
        [(best, true, _), rest @ ..] if *best >= WELL_SUPPORTED && rest.iter().all(|other| best - other.0 >= LEAD) => {
            Ok(readings.swap_remove(0).2)
        }
        _ => Err(offering(doubt, readings.into_iter().map(|(.., reading)| reading.answer).take(OFFERED).collect())),
    }
}

/// The plausible proposals that agree with the options, the weightiest first. `None` unless the files are plain tables
/// with the same columns.
fn proposals(files: &[File], options: &Options) -> Option<Vec<Proposal>> {
    let names = |file: &File| file.columns().0.iter().map(|column| column.name.clone()).collect::<Vec<_>>();
    let mut file = files.first().filter(|first| files.iter().all(|file| names(file) == names(first)))?.clone();
    let is_plain = file.meaning.confidence.is_empty()
        && ![&FOR_FILE, &PAIR, &OUTCOME_IF, &REVERSE].iter().any(|spec| options.is_set(spec));
    file.select(options).ok().filter(|_| is_plain)?;
    let told = options.audit().or_else(|| audit::told_by(options));
    let mut all = predictions::propose(file.columns(), options);
    all.extend(estimates::propose(file.columns(), options));
    all.retain_mut(|proposal| told.is_none_or(|told| told == proposal.audit) && narrow(proposal, options));
    all.retain(|proposal| proposal.weight() >= PLAUSIBLE);
    all.sort_by_key(|proposal| -proposal.weight());
    Some(all)
}

/// Whether a proposal agrees with every role that an option gives. If so, that speaks for it.
fn narrow(proposal: &mut Proposal, options: &Options) -> bool {
    let given: Vec<&&Spec> = ROLES.iter().filter(|spec| options.is_set(spec)).collect();
    let agrees = |spec: &&&Spec| {
        let own =
            proposal.settings.iter().filter(|(key, _)| *key == spec.key).map(|(_, value)| vocabulary::normal(value));
        own.eq(options.texts(spec).iter().map(|value| vocabulary::normal(value)))
    };
    let is_kept = given.iter().all(agrees);
    proposal.evidence.extend(Evidence::Named.when(!given.is_empty()));
    is_kept
}

/// The doubt about a table whose rows hold lists of objects, which may be the rows to audit.
fn offering_inner_rows(doubt: Error, files: &[File]) -> Error {
    let Some(File { frame, .. }) =
        files.first().filter(|file| file.format.starts_with("JSON") && file.meaning.confidence.is_empty())
    else {
        return doubt;
    };
    let holds_rows =
        |cell: &Cell<'_>| cell.bytes().strip_prefix(b"[").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"{"));
    let is_inner = |&column: &usize| frame.columns[column].profile.lists > 0 && frame.any(column, holds_rows);
    let inner: Vec<&String> =
        (0..frame.columns.len()).filter(is_inner).map(|column| &frame.columns[column].name).collect();
    let Some(first) = inner.first().filter(|_| doubt.0.question.iter().all(|question| question.answers.is_empty()))
    else {
        return doubt;
    };
    let remedy = format!(
        "If the rows are those inside {}, say so with --rows. {}",
        quoted(first),
        doubt.0.remedy.as_deref().unwrap_or_default()
    );
    let answer = |name: &&String| Answer::new(format!("The rows inside {}", quoted(name)), [(ROWS.key, *name)]);
    doubt.remedy(remedy).asking(Question::new(ROWS.key, inner.iter().map(answer)))
}

/// The doubt, with whole readings in front of its own answers.
fn offering(mut doubt: Error, mut answers: Vec<Answer>) -> Error {
    let line = |answer: &Answer| format!("{} ({})", answer.label, cut_short(&answer.as_flags(), 400));
    let lines: Vec<String> = answers.iter().take(IN_TEXT).map(line).collect();
    let lead = if lines.len() > 1 { "The likeliest readings are" } else { "The likeliest reading is" };
    let found = doubt.0.remedy.as_ref().and_then(|remedy| Some(&remedy[remedy.find(" Columns found:")?..]));
    let remedy = format!("{lead}: {}.{}", lines.join(". Or: "), found.unwrap_or_default());
    let question = doubt.0.question.take().unwrap_or_else(|| Question::open(CONFIDENCE.key));
    // An answer that sets several options is a whole reading too, and may be one that no audit proposed.
    let is_new = |own: &Answer| {
        own.settings.len() > 1
            && answers.iter().all(|other| !own.settings.iter().all(|one| other.settings.contains(one)))
    };
    let others: Vec<Answer> = question.answers.into_iter().filter(is_new).collect();
    answers.extend(others);
    doubt.remedy(remedy).asking(Question::new(&question.option, answers))
}
