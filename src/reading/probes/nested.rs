//! Probes as JSON objects, each with a baseline and its counterfactuals.

use super::kind::kind_of;
use crate::error::Result;
use crate::frame::Cell;
use crate::import::json::{Kind, Node, Shape, Tape, list_number};
use crate::import::table::Table;
use crate::model::context::Context;
use crate::model::probes::{Design, Entries, Pairing, Probe, Samples, TaskMode};
use crate::notice::BadRow;
use crate::options::{Options, catalogue};
use crate::reading::File;
use crate::reading::file::RowAccount;
use crate::reading::log::Log;
use crate::reading::vectors::{check_distribution, from_logits};
use crate::vocabulary;
use crate::words::plural;
use std::rc::Rc;

/// `file` has a frame only if `--where` needs one.
pub fn read(file: &mut File, table: &mut Table<'_>, options: &Options, log: &mut Log) -> Result<Vec<Probe>> {
    // Settings that stand beside the list of probes apply to them all.
    let outline = file.outline.clone();
    let scalars = outline.under(&[]).filter(|_| outline.has("probes"));
    let scalars =
        scalars.filter_map(
            |(key, entry)| if let Shape::Scalar(text) = &entry.shape { Some((key, text.as_str())) } else { None },
        );
    let (shared, mut tape) =
        (serde_json::Value::from_iter(scalars.filter(|(_, text)| *text != "null")).to_string(), Tape::default());
    let shared = tape.whole(shared.as_bytes());
    let selection = options.is_set(&catalogue::WHERE).then(|| file.select(options)).transpose()?;
    let (selected, mut account) =
        selection.map_or((None, RowAccount::default()), |(rows, account)| (Some(rows), account));
    let mut found = Vec::new();
    table.each(&mut |row, place| {
        account.rows = account.rows.max(place.row);
        if selected.as_ref().is_none_or(|rows| rows.binary_search(&(place.row as u32 - 1)).is_ok()) {
            match row.and_then(|row| row.node().ok_or(BadRow::whole("is not a JSON probe"))) {
                Ok(probe) => take(&mut found, probe, place.row, shared),
                Err(bad) => account.skips.add(bad, place),
            }
        }
        Ok(true)
    })?;
    if found.is_empty() {
        return Err(account.nothing_usable(file.columns()));
    }
    let taken = format!("The samples of {}, each with its baseline", plural(found.len(), "axis|axes"));
    log.sentence(&taken, &account.share_used(found.iter().map(|probe| probe.rows).sum()));
    log.notice(account.into_notices());
    Ok(found)
}

/// A member by a name that ignores case and separators, unless it is null.
fn field<'a>(object: Node<'a>, name: &str) -> Option<Node<'a>> {
    let matches = |key: Node<'_>| key.text().is_some_and(|key| vocabulary::normal(&key) == vocabulary::normal(name));
    object
        .members()
        .filter(|(key, _)| matches(*key))
        .last()
        .map(|(_, value)| value)
        .filter(|value| value.kind() != Kind::Null)
}

fn text(object: Node<'_>, name: &str) -> Option<String> {
    field(object, name).map(|value| value.text().unwrap_or_else(|| Cell::from_json(value).text().into_owned()))
}

/// A switch, from the innermost scope that sets it.
fn switch(scopes: [Option<Node<'_>>; 3], name: &str) -> Result<bool, String> {
    let value = scopes.into_iter().find_map(|scope| field(scope?, name));
    value.map_or(Ok(false), |value| Cell::from_json(value).boolean().ok_or(format!("“{name}” must be true or false")))
}

/// `number` is the probe's among the rows.
fn take(found: &mut Vec<Probe>, probe: Node<'_>, number: u64, shared: Option<Node<'_>>) {
    let node = text(probe, "node").unwrap_or_else(|| format!("probe {number}"));
    let mode = match text(probe, "task_mode")
        .or_else(|| text(shared?, "task_mode"))
        .map(|mode| vocabulary::normal(&mode))
        .as_deref()
    {
        None | Some("choice") => Ok(TaskMode::Choice),
        Some("generative") => Ok(TaskMode::Generative),
        Some(_) => Err("its task_mode must be choice or generative".to_owned()),
    };
    let count = |list: Option<Node<'_>>| list.map_or(0, |list| list.items().count() as u64);
    let baseline = mode
        .clone()
        .and_then(|mode| {
            samples(field(probe, "baseline"), "baseline sample", mode, switch([None, Some(probe), shared], "logits")?)
        })
        .map(Rc::new);
    let entries = choices(probe, baseline.as_ref().map_or(0, |samples| samples.width));
    let mut unspent = count(field(probe, "baseline"));
    let changes: Vec<Node<'_>> = field(probe, "counterfactuals").iter().flat_map(|list| list.items()).collect();
    if changes.is_empty() {
        let design = Err("the probe has no list of counterfactuals".to_owned());
        found.push(Probe {
            node: node.clone(),
            axis: "(none)".into(),
            kind: "explicit".into(),
            variant: None,
            calls: unspent,
            rows: 1,
            entries: Entries::Unnamed,
            design,
            context: Context::default(),
        });
    }
    for (index, change) in changes.into_iter().enumerate() {
        let kind = kind_of(text(change, "kind").as_deref());
        let design = || {
            let (mode, baseline, _) = (mode.clone()?, baseline.clone()?, kind.clone()?);
            let changed = samples(
                field(change, "samples"),
                "sample",
                mode,
                switch([Some(change), Some(probe), shared], "logits")?,
            )?;
            let paired = switch([Some(change), Some(probe), shared], "paired")?;
            Design::new(mode, if paired { Pairing::Paired } else { Pairing::AsListed }, baseline, changed)
        };
        found.push(Probe {
            node: node.clone(),
            axis: text(change, "axis").unwrap_or_else(|| format!("axis {}", index + 1)),
            variant: text(change, "variant"),
            calls: std::mem::take(&mut unspent) + count(field(change, "samples")),
            rows: u64::from(index == 0),
            entries: entries.clone(),
            design: design(),
            kind: kind.unwrap_or_else(|_| "unknown".into()),
            context: Context::default(),
        });
    }
}

/// The probe's `choices`, if they give one name to each entry. Any other count would name the wrong ones.
fn choices(probe: Node<'_>, width: usize) -> Entries {
    let name = |item: Node<'_>| item.text().unwrap_or_else(|| Cell::from_json(item).text().into_owned());
    let names: Vec<String> = field(probe, "choices").iter().flat_map(|list| list.items()).map(name).collect();
    if names.len() == width { Entries::Choices(names) } else { Entries::Unnamed }
}

fn samples(list: Option<Node<'_>>, what: &str, mode: TaskMode, logits: bool) -> Result<Samples, String> {
    let mut samples = Samples::default();
    for (index, sample) in list.iter().flat_map(|list| list.items()).enumerate() {
        let bad = |cause: &str| format!("{what} {} {cause}", index + 1);
        let values: Option<Vec<f64>> = sample.items().map(list_number).collect();
        let mut values = values.filter(|values| !values.is_empty()).ok_or_else(|| bad("is not a list of numbers"))?;
        match mode {
            TaskMode::Choice if logits => from_logits(&mut values).map_err(bad)?,
            TaskMode::Choice => {
                let sum = check_distribution(&values).map_err(bad)?;
                values.iter_mut().for_each(|value| *value /= sum);
            }
            TaskMode::Generative if !values.iter().all(|value| value.is_finite()) => {
                return Err(bad("holds a value that is not finite"));
            }
            TaskMode::Generative if values.iter().all(|&value| value == 0.0) => {
                return Err(bad("is a zero embedding, which has no direction"));
            }
            TaskMode::Generative => {}
        }
        if index > 0 && values.len() != samples.width {
            return Err(bad(&format!("has width {}, and the first has width {}", values.len(), samples.width)));
        }
        samples.width = values.len();
        samples.values.extend(values);
    }
    Ok(samples)
}
