//! A model's outputs before and after one attribute is changed.

use super::context::Context;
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

impl TaskMode {
    pub fn name(self) -> &'static str {
        if self == Self::Choice { "choice" } else { "generative" }
    }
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

    /// One entry of every vector.
    pub fn entry(&self, index: usize) -> Vec<f64> {
        self.values.iter().skip(index).step_by(self.width).copied().collect()
    }
}

/// One axis of one node.
pub struct Probe {
    pub node: String,
    pub axis: String,
    /// `explicit` or `proxy`.
    pub kind: String,
    /// The variant's name, in a long table.
    pub variant: Option<String>,
    /// The model calls that this probe adds: its own samples, and the baseline's if it is first to use them.
    pub calls: u64,
    /// The rows of the file that it adds, counted in the same way.
    pub rows: u64,
    pub entries: Entries,
    /// The samples, or why they cannot be scored.
    pub design: Result<Design, String>,
    /// The baseline's rows and then the variant's, with each row's variant as its class. Empty for nested JSON.
    pub context: Context,
}

/// What the entries of a probe's vectors stand for.
#[derive(Clone)]
pub enum Entries {
    Unnamed,
    /// A name for each entry.
    Choices(Vec<String>),
    /// A table's number as a share of `top`, and then what is left of 1.
    Measure {
        column: String,
        top: f64,
    },
}

/// Whether each changed sample has a partner in the baseline.
#[derive(Clone, PartialEq)]
pub enum Pairing {
    /// Samples at the same position are of the same item.
    Paired,
    /// Not said to be paired. The samples are in the file's order, which may still match them up.
    AsListed,
    /// Rows of a table that were not paired, with the columns that could pair them, if any could.
    Unpaired { pairable_by: Vec<String> },
}

/// Two groups of at least two samples, of one width and, when paired, of one size.
pub struct Design {
    pub mode: TaskMode,
    pub pairing: Pairing,
    pub baseline: Rc<Samples>,
    pub changed: Samples,
}

impl Design {
    pub fn new(mode: TaskMode, pairing: Pairing, baseline: Rc<Samples>, changed: Samples) -> Result<Self, String> {
        let (before, after) = (baseline.len(), changed.len());
        if before < 2 || after < 2 {
            Err(format!(
                "a test needs at least two samples a side, and there are {before} baseline and {after} counterfactual"
            ))
        } else if baseline.width != changed.width {
            Err(format!("the samples have width {}, and the baseline has width {}", changed.width, baseline.width))
        } else if pairing == Pairing::Paired && before != after {
            Err(format!(
                "a paired design needs equal counts, and there are {before} baseline and {after} counterfactual samples"
            ))
        } else {
            Ok(Self { mode, pairing, baseline, changed })
        }
    }

    pub fn is_paired(&self) -> bool {
        self.pairing == Pairing::Paired
    }
}
