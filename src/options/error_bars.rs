//! The options of the error-bars audit.

use super::gate::{AGAINST, MARGIN};
use super::predictions::{ATTRIBUTE, COUNT, IGNORE, POOL, TIME, WEIGHT};
use super::shared::{CLASS, CLUSTER, ON, SERIES};
use super::spec::*;

specs! {
    ACTUAL "actual" "Truth columns", Kind::Columns,
        "The column of true values; for a state, one for each dimension";
    ESTIMATE "estimate" "Estimate columns", Kind::Columns,
        "The column of estimates; for a state, one for each dimension";
    ERROR "error" "Error columns", Kind::Columns,
        "A column of errors, in place of an estimate and the truth";
    DEVIATION "deviation" "Deviation columns", Kind::Columns,
        "A column of stated standard deviations; each one gives a series";
    COVARIANCE "covariance" "Covariance columns", Kind::Columns,
        "A column of covariance matrices or variances, or each column of the upper triangle, row by row";
    LOWER "lower" "Lower bound column", Kind::Column,
        "The column of the intervals' lower bounds";
    UPPER "upper" "Upper bound column", Kind::Column,
        "The column of the intervals' upper bounds";
    LEVEL "level" "Level of the bounds", Kind::Share { min: 0.01, max: 0.999_999, default: None },
        "How often the bounds promise to hold the truth, such as 0.9";
    ZONE "zone" "Zone of plain times", Kind::Text,
        "Where times without a zone were taken, if the other file's have one: UTC, or an offset such as +02:00";
}

pub const ESTIMATE_COLUMNS: &[&Spec] = &[
    &ACTUAL,
    &ESTIMATE,
    &ERROR,
    &DEVIATION,
    &COVARIANCE,
    &LOWER,
    &UPPER,
    &LEVEL,
    &CLASS,
    &SERIES,
    &CLUSTER,
    &WEIGHT,
    &COUNT,
    &ATTRIBUTE,
    &TIME,
    &IGNORE,
    &POOL,
    &ON,
    &ZONE,
];

audit_options! {
    pub struct ErrorBarsOptions {
        against: Option<String> = AGAINST,
        margin: f64 = MARGIN,
    }
}
