//! The names of the columns that surround any audit's values.

use super::Field;
pub const CLASS: Field = &["class", "calibration_class", "category", "group", "task"];
pub const COUNT: Field = &["count"];
pub const SYNTHETIC: Field = &["synthetic", "is_synthetic"];
pub const AUTHORITY: Field = &["authority"];
pub const ID: Field = &["id", "doc_id"];
pub const OTHER_IDS: Field = &["custom_id", "sample_id", "example_id", "item_id"];
pub const QUESTION: Field = &["question_id"];
pub const REPEAT: Field = &["epoch"];
pub const MODEL: Field = &["model", "model_name", "model_id"];
pub const SAMPLE_WEIGHT: Field = &["sample_weight", "sample_weights"];
pub const CUSTOM_ID: Field = &["custom_id"];

/// The time that an estimate is for, the best name first.
pub const TIME: Field = &[
    "t",
    "time",
    "timestamp",
    "timestamp_ns",
    "time_s",
    "stamp",
    "target_end_date",
    "target_date",
    "datetime",
    "date",
    "ds",
];

/// Further times, which order the rows and are never matched to the truth's.
pub const LOOSE_TIME: Field = &["reference_date", "origin_date", "forecast_date", "timestep", "step", "frame"];

/// What is followed over time, and what else tells the rows of one time apart.
pub const TRACK: Field = &[
    "location",
    "unique_id",
    "track",
    "track_id",
    "trajectory",
    "run",
    "run_id",
    "sensor",
    "sensor_id",
    "station",
    "site",
    "vehicle",
    "object_id",
    "series_id",
    "item_id",
];
pub const SUB_TRACK: Field = &["horizon", "target", "axis", "age_group"];

/// How far ahead a forecast looks.
pub const HORIZON: Field = &["horizon", "forecast_horizon", "lead", "lead_time", "steps_ahead", "h"];

/// What stands for an outcome that is still to come.
pub const PENDING: Field = &["pending", "open", "unresolved", "tbd", "scheduled", "upcoming"];

/// What shows whether rows with one id are about the same thing.
pub const QUESTION_TEXT: Field = &["question"];
pub const TASK: Field = &["task", "dataset", "benchmark"];

/// What heads a row that sums up the others.
pub const TOTALS: Field = &[
    "total",
    "totals",
    "grand_total",
    "sum",
    "overall",
    "all",
    "all_turns",
    "mean",
    "average",
    "avg",
    "median",
    "std",
];

/// Names that sampling weights share with the weight of a patient or a parcel.
pub const MAYBE_WEIGHT: Field =
    &["weight", "weights", "wt", "wgt", "sample_weights", "sampling_weight", "survey_weight"];
