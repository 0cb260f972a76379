//! What the reviewer has chosen to see of a report. A drawing follows from the report and this alone.

use crate::present::document::{Explorer, SERIES};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Each map and set goes by the ids of blocks.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// One choice serves every menu of series.
    pub series: Option<String>,
    choices: BTreeMap<String, Choice>,
    pub tables: BTreeMap<String, TableView>,
    pub open: BTreeSet<String>,
}

/// Other options may give other choices, so a position only counts while it has the same label.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Choice {
    position: usize,
    label: String,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TableView {
    pub page: usize,
    pub filter: String,
}

impl View {
    /// Records a choice in the explorer with this id and label. Returns whether it concerns the whole report.
    pub fn choose(&mut self, id: &str, explorer_label: &str, position: usize, label: String) -> bool {
        if explorer_label == SERIES {
            self.series = Some(label);
        } else {
            self.choices.insert(id.to_owned(), Choice { position, label });
        }
        explorer_label == SERIES
    }

    pub fn set_open(&mut self, id: &str, open: bool) {
        _ = if open { self.open.insert(id.to_owned()) } else { self.open.remove(id) };
    }

    /// Where the reviewer's choice is among an explorer's, if one was made and it is still there.
    pub fn position(&self, id: &str, explorer_label: &str, choices: &[String]) -> Option<usize> {
        let named = |label: &String| choices.iter().position(|choice| choice == label);
        if explorer_label == SERIES {
            return named(self.series.as_ref()?);
        }
        let Choice { position, label } = self.choices.get(id)?;
        if choices.get(*position) == Some(label) { Some(*position) } else { named(label) }
    }

    pub(super) fn chosen(&self, id: &str, explorer: &Explorer<'_>) -> usize {
        self.position(id, explorer.label, &explorer.choices).unwrap_or(explorer.initial)
    }
}
