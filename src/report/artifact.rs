//! Project Ghost's frozen format: the bytes of `json.dumps(sort_keys=True, indent=2)` and a newline.

use super::python_float;
use crate::audit::covariance::{Artifact, RATIOS, Row};
use crate::model::beliefs::Number;

/// A number, or nothing, as Python's `json` writes it.
pub fn python_number(number: Option<&Number>) -> String {
    let mut text = String::new();
    match number {
        None => text += "null",
        Some(Number::Float(value)) => python_float::write(*value, &mut text),
        Some(Number::Integer(value)) => text += &value.to_string(),
        Some(Number::Long(digits)) => text += digits,
    }
    text
}

pub fn float(value: Option<f64>) -> String {
    python_number(value.map(Number::Float).as_ref())
}

/// A record's keys and values, in the order written.
pub fn record_fields(row: &Row) -> [(&'static str, String); 9] {
    let [root, position, orientation] = row.derived.map(float);
    [
        ("analysis_version", "1".to_owned()),
        ("covariance_sqrt_trace", root),
        ("covariance_trace", python_number(row.record.trace.as_ref())),
        ("orientation_error_rad", python_number(Some(&row.record.orientation_error))),
        (RATIOS[1], orientation),
        ("position_error_norm_m", python_number(Some(&row.record.position_error))),
        (RATIOS[0], position),
        ("timestamp_ns", python_number(Some(&row.record.timestamp_ns))),
        ("usable_for_calibration", row.record.available.to_string()),
    ]
}

pub fn encode(artifact: &Artifact) -> String {
    let mut text = String::with_capacity(1000 + 480 * artifact.rows.len());
    text += "{\n  \"calibration\": {\n    \"analysis_version\": 1,\n";
    for ratio in [1, 0] {
        let [min, max, mean] = artifact.aggregates[ratio].map(float);
        for (name, value) in [("max", max), ("mean", mean), ("min", min)] {
            text += &format!("    \"{}_{name}\": {value},\n", RATIOS[ratio]);
        }
    }
    text += "    \"records\": [";
    for (index, row) in artifact.rows.iter().enumerate() {
        text += if index == 0 { "\n      {" } else { ",\n      {" };
        for (position, (key, value)) in record_fields(row).iter().enumerate() {
            text.extend([if position == 0 { "\n        \"" } else { ",\n        \"" }, key, "\": ", value]);
        }
        text += "\n      }";
    }
    let (total, usable) = (artifact.rows.len(), artifact.usable());
    text += if total == 0 { "],\n" } else { "\n    ],\n" };
    text += &format!(
        "    \"records_not_usable\": {},\n    \"records_usable_for_calibration\": {usable},\n",
        total - usable
    );
    text += &format!(
        "    \"source_belief_report_sha256\": \"{}\",\n    \"total_records\": {total}\n",
        artifact.source_sha256
    );
    text + "  },\n  \"schema_version\": \"1\"\n}\n"
}
