//! How earlier releases behaved. A saved report is recomputed as its release would have, so an option
//! that it does not record takes the value listed here, and not today's default.

/// Each option's key, and the value that gives the behaviour of the releases that lacked it.
pub const WHEN_UNRECORDED: &[(&str, &str)] = &[
    // 0.1.0 took no column as the cluster, the weight or the models' class, and searched for no slices.
    ("cluster", ""),
    ("weight", ""),
    ("series", ""),
    ("attribute", ""),
    // 0.1.0 passed over columns of these names when it looked for forecasters.
    ("ignore", "age"),
    ("ignore", "tokens"),
    ("ignore", "latency"),
    ("ignore", "temperature"),
    ("ignore", "weight"),
    ("ignore", "index"),
    // 0.1.0 took each test of a belief as independent of the others.
    ("sample_unit", "sample"),
    // 0.1.0 paired probes only by a column named item, and had one method for each of these.
    ("pairing", "named"),
    ("embeddings", "full"),
    ("shuffles", "400"),
    ("power_method", "shuffled"),
];

/// Whether to recompute a report with the confidence columns that it `recorded` for a file, and not with those
/// taken `today`. 0.1.0 made a series of every column of probabilities. Today's rules keep only those with a telling
/// name if there are any, and one of two identical columns, which leaves its other series as right as they were.
pub fn keeps_recorded_columns(recorded: &[&str], today: &[&str]) -> bool {
    !today.is_empty() && today.len() < recorded.len() && today.iter().all(|column| recorded.contains(column))
}
