//! Options that say what the columns of a confidence table mean.

use super::shared::{CLASS, CLUSTER, INCLUDE_SYNTHETIC, ON, SCALE, SERIES};
use super::spec::*;

specs! {
    CONFIDENCE "confidence" "Confidence columns", Kind::Columns,
        "A column of stated probabilities; each one gives a series";
    OUTCOME "outcome" "Outcome column", Kind::Column,
        "The column that says what happened, as yes or no";
    COUNT "count" "Count column", Kind::OptionalColumn,
        "A column that says how many identical rows each row stands for";
    READING "reading" "Reading", detected(&["event", "top_label", "rank"]),
        "event: the chance that the outcome is 1; top_label: confidence in the chosen answer; rank: only an order";
    WEIGHT "weight" "Weight column", Kind::OptionalColumn,
        "A column of sampling weights";
    ATTRIBUTE "attribute" "Attributes", Kind::Columns,
        "A column to compare groups by and to search for slices";
    TIME "time" "Time column", Kind::Column,
        "A column of dates or times, to follow the calibration over";
}

pub const PREDICTION_COLUMNS: &[&Spec] = &[
    &CONFIDENCE,
    &OUTCOME,
    &READING,
    &SCALE,
    &CLASS,
    &SERIES,
    &CLUSTER,
    &WEIGHT,
    &COUNT,
    &ATTRIBUTE,
    &TIME,
    &ON,
    &INCLUDE_SYNTHETIC,
];
