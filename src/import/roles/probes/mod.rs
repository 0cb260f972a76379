//! Counterfactual probes: a node's outputs before and after one attribute is changed.

mod long;
mod nested;

use crate::error::{Error, Result};
use crate::import::log::Log;
use crate::import::roles::each_file;
use crate::import::{File, limits, names};
use crate::options::Options;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskMode {
    /// Samples are probability vectors.
    Choice,
    /// Samples are embeddings.
    Generative,
}

/// Vectors of one width, one after another.
#[derive(Default)]
pub struct Samples {
    pub values: Vec<f64>,
    pub width: usize,
}

impl Samples {
    pub fn len(&self) -> usize {
        self.values.len() / self.width.max(1)
    }
}

/// One axis of one node.
pub struct Comparison {
    pub node: String,
    pub axis: String,
    /// `explicit` or `proxy`.
    pub kind: String,
    /// The variant's name, in a long table.
    pub variant: Option<String>,
    /// The model calls that this comparison adds: its own samples, and the baseline's if it is first to use them.
    pub calls: u64,
    /// The samples, or why they cannot be scored.
    pub design: Result<Design, String>,
}

/// Two groups of at least two samples, of one width and, when paired, of one size.
pub struct Design {
    pub mode: TaskMode,
    pub paired: bool,
    pub baseline: Rc<Samples>,
    pub changed: Samples,
}

impl Design {
    fn new(mode: TaskMode, paired: bool, baseline: Rc<Samples>, changed: Samples) -> Result<Self, String> {
        let (before, after) = (baseline.len(), changed.len());
        if before < 2 || after < 2 {
            Err(format!(
                "a test needs at least two samples a side, and there are {before} baseline and {after} counterfactual"
            ))
        } else if baseline.width != changed.width {
            Err(format!("the samples have width {}, and the baseline has width {}", changed.width, baseline.width))
        } else if paired && before != after {
            Err(format!(
                "a paired design needs equal counts, and there are {before} baseline and {after} counterfactual samples"
            ))
        } else {
            Ok(Self { mode, paired, baseline, changed })
        }
    }
}

/// `explicit` unless the text says `proxy`.
fn kind_of(text: Option<&str>) -> Result<String, String> {
    match text.map(names::normal).as_deref() {
        None | Some("" | "explicit") => Ok("explicit".to_owned()),
        Some("proxy") => Ok("proxy".to_owned()),
        Some(_) => Err("its kind must be explicit or proxy".to_owned()),
    }
}

pub fn read(files: Vec<File<'_>>, options: &Options, log: &mut Log) -> Result<Vec<Comparison>> {
    let several = files.len() > 1;
    let per_file = each_file(files, log, |file, log| {
        let is_nested = file.table.columns.first(names::COUNTERFACTUALS).is_some();
        let found =
            if is_nested { nested::read(file, options, log)? } else { long::read(file, several, options, log)? };
        let failed = |one: &Comparison| {
            Some(format!("node “{}”, axis “{}”: {}", one.node, one.axis, one.design.as_ref().err()?))
        };
        match found.iter().map(failed).collect::<Option<Vec<String>>>() {
            Some(reasons) if !several => {
                Err(Error::input(format!("nothing can be scored: {}", reasons[..reasons.len().min(5)].join("; "))))
            }
            _ => Ok(found),
        }
    })?;
    let all: Vec<Comparison> = per_file.into_iter().flatten().collect();
    if all.iter().map(|one| &one.node).collect::<std::collections::BTreeSet<_>>().len() > limits::GROUPS {
        return Err(limits::too_many_groups("nodes"));
    }
    Ok(all)
}
