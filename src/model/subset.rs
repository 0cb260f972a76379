//! Names the rows behind one number of a report.

use serde::{Deserialize, Serialize};

/// The rows of one series that meet every one of these conditions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Subset {
    pub series: String,
    /// What the rows are, for a heading.
    pub title: String,
    pub class: Option<String>,
    /// Attributes, each a column with the name of one of its groups.
    pub values: Vec<(String, String)>,
    pub period: Option<String>,
    pub level: Option<String>,
    /// The choice whose probability stands in for the series' own number.
    pub choice: Option<String>,
    /// The lower and upper edge of a bin.
    pub bin: Option<[f64; 2]>,
}
