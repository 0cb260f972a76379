//! Tells from a table's columns which audit it is for.

use super::turns;
use crate::import::names;
use crate::import::table::Table;
use crate::options::{Audit, Options, catalogue};

pub fn audit_of(table: &Table<'_>, options: &Options) -> Audit {
    let columns = &table.columns;
    use catalogue::{BASELINE, CONFIDENCE, CONVERSATION, LABEL, OUTCOME, SCORE, TURN, VARIANT};
    let has = |field| columns.first(field).is_some();
    let set = |specs: &[&crate::options::Spec]| specs.iter().any(|spec| options.is_set(spec));
    let envelope = ["seq", "payload_hash", "logical_clock", "causal_parent_ids", "actor_id"];
    let named_labels =
        columns.matches(names::LABEL).iter().any(|&column| turns::holds_labels(&columns[column].profile));
    let outcome = has(names::CORRECT) || has(names::TRUE_LABEL);
    if envelope.iter().filter(|key| columns.0.iter().any(|column| column.name == **key)).count() >= 3 {
        Audit::AgentLog
    } else if has(names::RESPONSES) || set(&[&CONFIDENCE, &OUTCOME]) {
        Audit::Confidence
    } else if set(&[&CONVERSATION, &TURN, &LABEL, &SCORE]) {
        Audit::Decay
    } else if has(names::COUNTERFACTUALS)
        || set(&[&BASELINE, &VARIANT])
        || (has(names::VARIANT) && (has(&["probability"]) || !outcome))
    {
        Audit::Bias
    } else if named_labels
        || (has(names::GROUNDED) && (has(names::TURN) || !outcome))
        || (has(names::TURN) && (!outcome || has(&["faithfulness"])))
    {
        Audit::Decay
    } else {
        Audit::Confidence
    }
}
