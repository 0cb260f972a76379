//! The samples that lm-evaluation-harness writes with `--log_samples`, and the summary of a run.

use super::found::{Found, NoData, RunName};
use super::glimpse::Glimpse;
use super::json::{Derived, Extended, JsonRows, number_text};
use crate::error::{Error, Result};
use crate::frame::Cell;
use crate::import::containers::folder::base_name;
use crate::import::json::{Node, Outline, Shape, list_number};
use crate::import::table::{ConfidenceOrigin, Meaning, Table};
use crate::notice::{BadRow, listed, quoted};
use crate::options::{Options, catalogue};
use crate::stats::special::softmax;
use crate::vocabulary;

const RESPONSES: &str = "filtered_resps";
const CONFIDENCE: &str = "choice_probability";
const OTHER_TASK: &str = "Use a multiple-choice task with one right choice.";
/// The rows from which it is judged whether the task has a confidence at all.
const JUDGED: u64 = 1000;

/// How the harness ranks the choices for a metric. The confidence must rank them alike.
#[derive(Clone, Copy, PartialEq)]
enum Ranking {
    Plain,
    PerCharacter,
    PerByte,
    /// By how much likelier a choice is with the question than without.
    MutualInformation,
}

impl Ranking {
    fn of(metric: &str) -> Self {
        match vocabulary::normal(metric).as_str() {
            "accnorm" => Self::PerCharacter,
            "accbytes" => Self::PerByte,
            "accmutualinfo" => Self::MutualInformation,
            _ => Self::Plain,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Plain => "the largest softmax share of the choices’ log-likelihoods",
            Self::PerCharacter => "the largest softmax share of the choices’ log-likelihoods per character",
            Self::PerByte => "the largest softmax share of the choices’ log-likelihoods per byte",
            Self::MutualInformation => "the largest softmax share of the choices’ mutual information",
        }
    }
}

pub fn open<'a>(glimpse: &Glimpse<'a>, options: &Options) -> Result<Option<Found<'a>>> {
    let (mut keys, rows) = (Vec::new(), JsonRows::with_keys(glimpse, options, &[RESPONSES]));
    if let Some(rows) = &rows {
        rows.look(JUDGED, |row| {
            row.get(RESPONSES).is_some_and(|_| {
                keys.extend(row.members().filter_map(|(key, _)| key.text()).filter(|key| key.len() < 100));
                keys.sort_unstable();
                keys.dedup();
                keys.len() < 1000
            })
        });
    }
    let name = glimpse.source.name();
    let Some(rows) = rows.filter(|_| !keys.is_empty()) else {
        return Ok(glimpse.outline()?.and_then(|outline| summary(outline, name)));
    };
    if options.texts(&catalogue::CONFIDENCE).iter().any(|column| column != CONFIDENCE) {
        return Ok(None);
    }
    let present = |key: &str| keys.iter().find(|own| *own == key).cloned();
    let metric = options.text(&catalogue::OUTCOME).or_else(|| ["acc", "acc_norm"].into_iter().find_map(present));
    let Some(metric) = metric else {
        let cause = "these lm-evaluation-harness samples have no “acc”, so the task has no log-likelihoods of \
            choices to take a confidence from";
        let remedy = format!("Use a multiple-choice task. Columns found: {}.", listed(&keys));
        return Ok(Some(Found::no_data(Error::unclear(cause).remedy(remedy))));
    };
    let ranking = Ranking::of(&metric);
    let metric =
        keys.iter().find(|key| vocabulary::normal(key) == vocabulary::normal(&metric)).cloned().unwrap_or(metric);
    if let Some(reason) = unfit_task(&rows, &metric) {
        return Ok(Some(Found::no_data(reason)));
    }
    let file = FileName::parse(name, "samples_");
    let part_of_run = file.is_some() && glimpse.source.is_from_folder();
    let meaning = Meaning {
        confidence: vec![CONFIDENCE.to_owned()],
        confidence_origin: Some(ConfidenceOrigin {
            role: "log-likelihoods",
            column: RESPONSES,
            words: ranking.words(),
        }),
        outcome: vec![metric.clone()],
        series: present("filter"),
        id: present("doc_id"),
        item: present("doc_hash").or_else(|| present("doc_id")),
        series_name: file.as_ref().filter(|_| part_of_run).map(|file| file.run.clone()),
        task: file.map(|file| file.task),
        part_of_run,
        ..Meaning::default()
    };
    let derive = move |row: Node<'_>| check(row, &metric).map(|()| vec![confidence(row, ranking)]);
    Ok(Some(Found::table(Table::new(Extended { rows, derive }, &[CONFIDENCE]).meaning(meaning))))
}

/// The harness names a run's files `samples_TASK_TIME.jsonl` and `results_TIME.json`.
struct FileName {
    task: String,
    run: String,
}

impl FileName {
    fn parse(path: &str, prefix: &str) -> Option<Self> {
        let base = base_name(path);
        let (rest, _) = base.strip_prefix(prefix)?.rsplit_once(".json")?;
        let (task, time) = match rest.rsplit_once('_').unwrap_or(("", rest)) {
            (task, time) if time.starts_with(|c: char| c.is_ascii_digit()) && time.contains('T') => (task, time),
            _ => (rest, ""),
        };
        let run = format!("{}run {time}", &path[..path.len() - base.len()]);
        Some(Self { task: task.to_owned(), run: run.trim_end().to_owned() })
    }
}

fn summary<'a>(outline: &Outline, name: &str) -> Option<Found<'a>> {
    let is_object = |key: &str| matches!(outline.get(&[key]), Some(Shape::Object));
    let scored = outline
        .entries
        .iter()
        .any(|entry| matches!(&entry.path[..], [top, _, metric] if top == "results" && metric.contains(',')));
    (is_object("results") && (scored || is_object("configs") || is_object("versions")) && !outline.followed).then(
        || {
            let model = if let Some(Shape::Scalar(model)) = outline.get(&["model_name"]) { Some(model) } else { None };
            Found::NoData(NoData {
                reason: Error::input("it is the summary of an lm-evaluation-harness run, and holds no samples")
                    .remedy("Use the run's whole folder, or its samples_*.jsonl files. --log_samples writes them."),
                run: Some(RunName {
                    run: FileName::parse(name, "results_").map(|file| file.run).unwrap_or_default(),
                    model: model.filter(|model| !model.is_empty() && *model != "null").cloned(),
                }),
            })
        },
    )
}

/// Why the first rows show that the task has no confidence, if they do.
fn unfit_task(rows: &JsonRows<'_>, metric: &str) -> Option<Error> {
    let (mut reason, mut most) = (None, 0);
    rows.look(JUDGED, |row| {
        most = most.max(log_likelihoods(row).map_or(0, |values| values.len()));
        reason = check(row, metric).err();
        reason.is_none()
    });
    let cause = match most {
        0 => "has no log-likelihoods, as in a task that generates text",
        1 => "has one log-likelihood a row, so there are no competing choices to take a confidence from",
        _ => return reason,
    };
    Some(Error::unclear(format!("“{RESPONSES}” of these lm-evaluation-harness samples {cause}")).remedy(OTHER_TASK))
}

/// Refuses a task in which the likeliest choice's share is not the chance that the metric is 1.
fn check(row: Node<'_>, metric: &str) -> Result<()> {
    let [score, target] = row.pick([metric, "target"]);
    let score = score.and_then(|score| Cell::from_json(score).plain_number());
    let cause = if let Some(share) = score.filter(|score| *score > 0.0 && *score < 1.0) {
        format!("{} is a share, such as {share}, and not right or wrong", quoted(metric))
    } else if let Some(target) = target.filter(|&target| names_several(target, row)) {
        format!(
            "several choices are right (“target” is {}), so one choice’s share is not the chance that {} is 1",
            quoted(&Cell::from_json(target).text()),
            quoted(metric)
        )
    } else {
        return Ok(());
    };
    Err(Error::unclear(format!("in this lm-evaluation-harness task {cause}")).remedy(OTHER_TASK))
}

/// Whether a target is a list of several choices. The harness writes a list as Python prints it, so a choice that
/// itself reads like a list must be told apart.
fn names_several(target: Node<'_>, row: Node<'_>) -> bool {
    let Some(text) = target.text() else { return target.items().count() > 1 };
    let Some(inside) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else { return false };
    let choices = row.get(RESPONSES).map_or(0, |responses| responses.items().count());
    let is_index = |item: &str| item.trim().parse::<usize>().is_ok_and(|index| index < choices);
    ((inside.contains(',') && inside.split(',').all(is_index)) || inside.contains("', '"))
        && !continuations(row).iter().any(|choice| choice.trim() == text)
}

fn log_likelihoods(row: Node<'_>) -> Option<Vec<f64>> {
    row.get(RESPONSES)?.items().map(|choice| list_number(choice.items().next()?)).collect()
}

/// What the model was asked to score for each choice: `arguments.gen_args_N.arg_1`, or `arguments[N][1]`.
fn continuations(row: Node<'_>) -> Vec<String> {
    let Some(arguments) = row.get("arguments") else { return Vec::new() };
    let mut keyed: Vec<(usize, Node<'_>)> = (arguments.members())
        .filter_map(|(key, request)| Some((key.text()?.rsplit('_').next()?.parse().ok()?, request.get("arg_1")?)))
        .collect();
    keyed.sort_by_key(|(index, _)| *index);
    let listed = arguments.items().filter_map(|request| request.items().nth(1));
    keyed.into_iter().map(|(_, choice)| choice).chain(listed).filter_map(Node::text).collect()
}

/// The length of each choice, without the space that joins it to the question.
fn lengths(row: Node<'_>, count: usize, ranking: Ranking) -> Result<Vec<f64>, BadRow> {
    let choices = continuations(row);
    // Where the choices are the contexts and share one continuation, the log does not show where a choice begins.
    let Some(choices) = choices.get(..count).filter(|choices| choices.iter().any(|choice| *choice != choices[0]))
    else {
        return Err(BadRow::field(
            "arguments",
            "does not give the text of each choice, whose length this metric needs",
        ));
    };
    let joint = usize::from(choices.iter().all(|choice| choice.starts_with([' ', '\n'])));
    let length = |choice: &String| if ranking == Ranking::PerByte { choice.len() } else { choice.chars().count() };
    Ok(choices.iter().map(|choice| (length(choice) - joint) as f64).collect())
}

fn confidence(row: Node<'_>, ranking: Ranking) -> Derived {
    let bad = |cause| BadRow::field(RESPONSES, cause);
    let mut values =
        log_likelihoods(row).ok_or_else(|| bad("has no log-likelihoods, as in a task that generates text"))?;
    // For this metric the harness scores each choice again, without the question.
    let alone = if row.get("acc_mutual_info").is_some() { values.split_off(values.len() / 2) } else { Vec::new() };
    if values.len() < 2 {
        return Err(bad("has fewer than two choices"));
    }
    match ranking {
        Ranking::Plain => {}
        Ranking::MutualInformation => values.iter_mut().zip(alone).for_each(|(value, alone)| *value -= alone),
        Ranking::PerCharacter | Ranking::PerByte => {
            let lengths = lengths(row, values.len(), ranking)?;
            values.iter_mut().zip(lengths).for_each(|(value, length)| *value /= length);
        }
    }
    if values.iter().any(|value| value.is_nan() || *value == f64::INFINITY)
        || !values.iter().any(|value| value.is_finite())
    {
        return Err(bad("holds a value that is not finite"));
    }
    softmax(&mut values);
    Ok(number_text(values.into_iter().fold(0.0, f64::max)))
}
