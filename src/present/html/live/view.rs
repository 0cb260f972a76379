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

    pub(super) fn chosen(&self, id: &str, explorer: &Explorer<'_>) -> usize {
        let named = |label: &String| explorer.choices.iter().position(|choice| choice == label);
        let chosen = match self.choices.get(id) {
            _ if explorer.label == SERIES => self.series.as_ref().and_then(named),
            Some(choice) if explorer.choices.get(choice.position) == Some(&choice.label) => Some(choice.position),
            choice => choice.and_then(|choice| named(&choice.label)),
        };
        chosen.unwrap_or(explorer.initial)
    }
}
