//! Inspect's logs: `.eval`, a ZIP archive with a member for each sample, and `.json`, one object.
//!
//! A sample can be far larger than a row may be, as it holds the whole transcript. Only the few fields below are kept.

use super::found::Found;
use super::glimpse::Glimpse;
use super::json::{Derived, ExtendedRow};
use super::logprobs::{ANSWER_PROBABILITY, COMPLETION, answer_probability, content_text};
use crate::error::{Error, Fault, Result};
use crate::frame::{Cell, Columns};
use crate::import::containers::zip;
use crate::import::json::{Kind, Node, Stream, Tape};
use crate::import::source::{Shared, Source};
use crate::import::table::{Flattener, Meaning, RawRow, Rows, Table, Values, Visit};
use crate::notice::{BadRow, Notice, Place, quoted};
use crate::options::{Options, catalogue};
use crate::vocabulary::{self, STATED_CONFIDENCE};

/// The fields of a sample that become columns as they are, and those from which other columns are worked out.
const COLUMN_FIELDS: [&str; 4] = ["id", "epoch", "target", "metadata"];
const WORKED_FIELDS: [&str; 3] = ["output", "scores", "error"];

pub fn open<'a>(glimpse: &Glimpse<'a>, options: &Options) -> Result<Option<Found<'a>>> {
    glimpse.check_archive(&["_journal/", "samples/"], "Inspect log")?;
    // A run that was interrupted has only the header that it started with.
    let member = glimpse.member("header.json").or_else(|| glimpse.member("_journal/start.json"));
    // These options name places in the JSON itself, so they ask for it to be read as plain JSON.
    let plain = options.is_set(&catalogue::ROWS)
        || options.text(&catalogue::OUTCOME).is_some_and(|column| column.ends_with(".value"));
    let header = match member {
        Some(member) => Header::read(member),
        None if glimpse.start().starts_with(b"{") && !plain => Header::read(&*glimpse.source),
        None => return Ok(None),
    };
    let Some(header) = header.map_err(in_log)? else { return Ok(None) };
    let mut log = Log {
        source: glimpse.source.clone(),
        is_archive: member.is_some(),
        status: header.status,
        scorers: Vec::new(),
        answering: 0,
        flattener: Flattener::default(),
    };
    if !log.find_scorers()? {
        let error = Error::input("this Inspect log holds no scored sample");
        return Ok(Some(Found::no_data(error.remedy("Run the task with a scorer, and without --no-log-samples."))));
    }
    let outcomes: Vec<String> = log.scorers.iter().map(Scorer::column).collect();
    let chosen = options.text(&catalogue::OUTCOME).map(|column| vocabulary::normal(&column));
    let is_chosen =
        |column: &String| chosen.as_ref().is_some_and(|chosen| vocabulary::normal(column).ends_with(chosen));
    log.answering = outcomes.iter().position(is_chosen).unwrap_or(0);
    let names: Vec<&str> =
        [ANSWER_PROBABILITY, COMPLETION].into_iter().chain(outcomes.iter().map(|name| &**name)).collect();
    let table = Table::new(log, &names);
    Ok(Some(Found::table(
        table.meaning(Meaning {
            confidence: vec![STATED_CONFIDENCE.to_owned(), ANSWER_PROBABILITY.to_owned()],
            outcome: outcomes,
            id: Some("id".to_owned()),
            item: Some("id".to_owned()),
            cluster: Some("id".to_owned()),
            repeat: Some("epoch".to_owned()),
            series_name: Some(header.model),
            task: Some(header.task),
            without_confidence: Some(
                "This is an Inspect log without a confidence. Run the task with --logprobs --top-logprobs 20, or ask \
            the model to end with a line such as “Confidence: 85%”."
                    .to_owned(),
            ),
            ..Meaning::default()
        }),
    )))
}

/// Names the format in a fault of its JSON.
fn in_log(error: Error) -> Error {
    if error.fault() == Fault::Syntax { error.within("in this Inspect log") } else { error }
}

struct Header {
    model: String,
    task: String,
    status: String,
}

impl Header {
    /// Inspect writes `eval` among its first keys, so other JSON is given up after a few.
    fn read(source: &dyn Source) -> Result<Option<Self>> {
        let (mut header, mut status) = (None, "started".to_owned());
        let read = Stream::open(source)?.members(|stream, key| match key.as_str() {
            "eval" => {
                let [model, task, run] = stream.value()?.pick(["model", "task", "run_id"]).map(|node| node?.text());
                header = run.and(model.zip(task));
                Ok(false)
            }
            "status" => stream.value().map(|node| status = node.text().unwrap_or_default()).map(|()| true),
            "version" => stream.skip(),
            _ => Ok(false),
        });
        match read {
            Err(error) if error.fault() != Fault::Syntax => Err(error),
            _ => Ok(header.map(|(model, task)| Self { model, task, status })),
        }
    }
}

/// One grade of a sample. A scorer whose value is an object gives one for each key.
#[derive(PartialEq)]
struct Scorer {
    name: String,
    key: Option<String>,
}

impl Scorer {
    fn column(&self) -> String {
        format!("scores.{}{}", self.name, self.key.as_ref().map_or(String::new(), |key| format!(".{key}")))
    }

    fn field<'a>(&self, scores: Option<Node<'a>>, field: &str) -> Option<Node<'a>> {
        scores?.get(&self.name)?.get(field)
    }

    /// Inspect's grades are C (correct), I (incorrect), P (partial) and N (no answer).
    fn grade(&self, scores: Option<Node<'_>>) -> Derived {
        let value =
            self.field(scores, "value").and_then(|value| self.key.as_ref().map_or(Some(value), |key| value.get(key)));
        let bad = |cause| Err(BadRow::field(&self.column(), cause));
        match value.map(Cell::from_json).as_ref().map(Cell::text).as_deref() {
            Some("C") => Ok("correct".to_owned()),
            Some("I") => Ok("incorrect".to_owned()),
            Some("P") => bad("is P, partly correct"),
            Some("N") => bad("is N, no answer"),
            Some("") | None => bad("is missing: the sample was not scored"),
            Some(other) => Ok(other.to_owned()),
        }
    }
}

/// The fields that are kept of one sample, as two JSON objects.
#[derive(Default)]
struct Sample {
    columns: Vec<u8>,
    worked: Vec<u8>,
}

impl Sample {
    fn read(&mut self, stream: &mut Stream<'_>) -> Result<()> {
        (self.columns, self.worked) = (b"{".to_vec(), b"{".to_vec());
        stream.members(|stream, key| {
            let object = match key.as_str() {
                key if COLUMN_FIELDS.contains(&key) => &mut self.columns,
                key if WORKED_FIELDS.contains(&key) => &mut self.worked,
                _ => return stream.skip(),
            };
            object.extend(format!("{}\"{key}\":", if object.len() > 1 { "," } else { "" }).bytes());
            object.extend_from_slice(stream.value()?.source());
            Ok(true)
        })?;
        self.columns.push(b'}');
        self.worked.push(b'}');
        Ok(())
    }
}

struct Log<'a> {
    source: Shared<'a>,
    is_archive: bool,
    status: String,
    scorers: Vec<Scorer>,
    /// The scorer whose `answer` is looked for among the tokens.
    answering: usize,
    flattener: Flattener,
}

/// Gives `visit` each sample and its line, for as long as it answers true.
fn each_sample(
    source: &Shared<'_>,
    is_archive: bool,
    visit: &mut dyn FnMut(&Sample, u64) -> Result<bool>,
) -> Result<()> {
    let mut sample = Sample::default();
    if is_archive {
        let mut members = zip::members(source)?;
        members.retain(|member| member.path.starts_with("samples/") && member.path.ends_with(".json"));
        members.sort_by_key(zip::Member::start);
        for member in members {
            let in_member = |error: Error| error.within(&format!("in this Inspect log's {}", quoted(&member.path)));
            sample.read(&mut Stream::open(&member)?).map_err(in_member)?;
            if !visit(&sample, 0)? {
                break;
            }
        }
        return Ok(());
    }
    let read = Stream::open(&**source)?.descend(&["samples".to_owned()], &mut |stream| {
        if stream.peek()? != Some(b'[') {
            return Ok(());
        }
        let one = |stream: &mut Stream<'_>| {
            let line = stream.line();
            sample.read(stream).and_then(|()| visit(&sample, line))
        };
        stream.items(one).map(drop)
    });
    read.map_err(in_log)
}

impl Log<'_> {
    /// Takes the scorers from the first samples that have a score, and says whether there is any.
    fn find_scorers(&mut self) -> Result<bool> {
        let (mut tape, mut scored) = (Tape::default(), 0);
        each_sample(&self.source, self.is_archive, &mut |sample, _| {
            let scores = tape.whole(&sample.worked).and_then(|worked| worked.get("scores"));
            for (name, score) in scores.into_iter().flat_map(Node::members).take(100) {
                let keys: Vec<Option<String>> = match score.get("value") {
                    Some(value) if value.kind() == Kind::Object => {
                        value.members().map(|(key, _)| key.text()).take(100).collect()
                    }
                    _ => vec![None],
                };
                for scorer in keys.into_iter().map(|key| Scorer { name: name.text().unwrap_or_default(), key }) {
                    if !self.scorers.contains(&scorer) {
                        self.scorers.push(scorer);
                    }
                }
            }
            scored += usize::from(!self.scorers.is_empty());
            Ok(scored < 20)
        })?;
        Ok(!self.scorers.is_empty())
    }
}

/// The answer's probability, the completion, and a grade for each scorer.
fn derive(worked: Node<'_>, scorers: &[Scorer], answering: usize) -> Vec<Derived> {
    let [output, scores, error] = worked.pick(WORKED_FIELDS);
    if error.is_some_and(|error| error.kind() != Kind::Null) {
        return vec![Err(BadRow::whole("is a sample that ended in an error")); 2 + scorers.len()];
    }
    let choice = output.and_then(|output| output.get("choices")?.items().next());
    let completion = output.and_then(|output| output.get("completion")?.text()).filter(|text| !text.is_empty());
    let completion = completion.or_else(|| content_text(choice?.get("message")?.get("content")?)).unwrap_or_default();
    let answer = scorers[answering].field(scores, "answer").and_then(Node::text);
    let probability =
        answer_probability(choice.and_then(|choice| choice.get("logprobs")), answer.as_ref().unwrap_or(&completion));
    [probability, Ok(completion)].into_iter().chain(scorers.iter().map(|scorer| scorer.grade(scores))).collect()
}

impl Rows for Log<'_> {
    fn describe(&self) -> String {
        "an Inspect log".to_owned()
    }

    fn each(&mut self, columns: &mut Columns, visit: &mut Visit<'_>) -> Result<()> {
        let (mut place, [mut tape, mut worked_tape]) = (Place::default(), <[Tape; 2]>::default());
        each_sample(&self.source, self.is_archive, &mut |sample, line| {
            let place = place.advance(line)?;
            let Some((node, worked)) = tape.whole(&sample.columns).zip(worked_tape.whole(&sample.worked)) else {
                return visit(Err(BadRow::whole("is not valid JSON")), place);
            };
            self.flattener.take(node, columns);
            let derived = &derive(worked, &self.scorers, self.answering);
            let values = Values::Other(&ExtendedRow { derived, node, flattener: &self.flattener });
            visit(Ok(RawRow { columns, values, decimal_comma: false }), place)
        })
    }

    fn may_gain_columns(&self) -> bool {
        true
    }

    fn notices(&self) -> Vec<Notice> {
        let message = format!("The run's status is {}, so the log may lack samples.", quoted(&self.status));
        Vec::from_iter((self.status != "success").then(|| Notice::new("run_unfinished", message)))
    }
}
