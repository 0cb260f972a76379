//! Every option, in the order of the help text and the page's controls.

use super::Audit::{AgentLog, Bias, Confidence, Decay, Plan, Study};
use super::{Audit, Kind, Spec};

const TABLES: &[Audit] = &[Confidence, Bias, Decay];
const FILES: &[Audit] = &[Confidence, AgentLog, Bias, Decay];
const CALIBRATION: &[Audit] = &[Confidence, AgentLog];

const fn whole(min: u64, max: u64, default: u64) -> Kind {
    Kind::Whole { min, max, default: Some(default) }
}

const fn number(min: f64, max: f64, default: f64) -> Kind {
    Kind::Number { min, max, default: Some(default) }
}

/// A choice whose first value is the default.
const fn choice(values: &'static [&'static str]) -> Kind {
    Kind::Choice { values, default: Some(values[0]) }
}

/// A choice that is made from the file unless it is set.
const fn detected(values: &'static [&'static str]) -> Kind {
    Kind::Choice { values, default: None }
}

macro_rules! catalogue {
    ($(rereads = $rereads:literal { $($name:ident $key:literal $label:literal, $audits:expr, $kind:expr, $help:literal;)* })*) => {
        $($(pub const $name: Spec =
            Spec { key: $key, label: $label, help: $help, kind: $kind, audits: $audits, rereads: $rereads };)*)*
        pub const ALL: &[&Spec] = &[$($(&$name),*),*];
    };
}

catalogue! {
    rereads = true {
        AUDIT "audit" "Audit", FILES, detected(&["confidence", "agent-log", "bias", "decay", "covariance"]),
            "The audit to run, instead of the one that the content suggests";
        CONFIDENCE "confidence" "Confidence columns", &[Confidence], Kind::Columns,
            "A column of stated probabilities; each one gives a series";
        OUTCOME "outcome" "Outcome column", &[Confidence], Kind::Column,
            "The column that says what happened, as yes or no";
        CLASS "class" "Class column", &[Confidence], Kind::OptionalColumn,
            "A column that splits the rows into classes";
        COUNT "count" "Count column", &[Confidence], Kind::OptionalColumn,
            "A column that says how many identical rows each row stands for";
        READING "reading" "Reading", &[Confidence], detected(&["event", "top_label"]),
            "event: the chance that the outcome is 1; top_label: confidence in the chosen answer";
        VARIANT "variant" "Variant column", &[Bias], Kind::Column,
            "The column of a long table that names each row's variant";
        PROBABILITY "probability" "Probability column", &[Bias], Kind::Column,
            "The column of a long table that holds the model's probability";
        BASELINE "baseline" "Baseline variant", &[Bias], Kind::Text,
            "The variant that the others are compared with, if it is not called baseline";
        CONVERSATION "conversation" "Conversation column", &[Decay], Kind::OptionalColumn,
            "The column that says which conversation a row is from";
        TURN "turn" "Turn column", &[Decay], Kind::Column,
            "The column of turn numbers";
        LABEL "label" "Label column", &[Decay], Kind::Column,
            "The column that calls each claim grounded, inferred or fabricated";
        SCORE "score" "Score column", &[Decay], Kind::Column,
            "A column of grounding scores from 0 to 1, in place of labels";
        GROUP "group" "Group column", &[Decay], Kind::OptionalColumn,
            "A column that gives a series for each model, task or protocol";
        SCALE "scale" "Scale", TABLES, Kind::Number { min: 0.001, max: 1e9, default: None },
            "The value that stands for certainty, such as 5 on a five-point scale";
        ROWS "rows" "Key of the rows", TABLES, Kind::Text,
            "The JSON key that holds the rows, when several could";
        WHERE "where" "Keep only rows where", TABLES, Kind::Filters,
            "Keep the rows with this value; two values of one column keep both";
        PROJECT "project" "Project", &[AgentLog], Kind::Text,
            "The project to report on, when the logs hold several";
        INCLUDE_SYNTHETIC "include_synthetic" "Include synthetic rows", CALIBRATION, Kind::Flag,
            "Keep the test fixtures that are otherwise left out and counted";
    }
    rereads = false {
        BINS "bins" "Bins", CALIBRATION, whole(1, 1000, 10),
            "How many groups the confidences are sorted into";
        BINNING "binning" "Binning", &[Confidence], choice(&["width", "count"]),
            "Bins of equal width, or with equal counts of rows";
        BIN_EDGE "bin_edge" "Bin edge", &[Confidence], choice(&["lower", "upper"]),
            "The edge that belongs to a bin; scikit-learn uses upper";
        MIN_SAMPLES "min_samples" "Rows needed to flag", CALIBRATION, whole(0, 1_000_000_000, 5),
            "A class with fewer rows is never flagged";
        ECE_THRESHOLD "ece_threshold" "ECE that flags", CALIBRATION, number(0.0, 1.0, 0.1),
            "Flag a class whose calibration error reaches this";
        GAP_THRESHOLD "gap_threshold" "Gap that flags", CALIBRATION, number(0.0, 1.0, 0.1),
            "Flag a class whose confidence and accuracy differ by this much";
        TARGET_ACCURACY "target_accuracy" "Target accuracy", &[Confidence], number(0.01, 1.0, 0.9),
            "The accuracy that answers kept from a person must reach";
        OUTCOME_SOURCES "outcome_sources" "Outcome sources", &[AgentLog], choice(&["both", "action_outcome", "truth_status"]),
            "What counts as a belief proving right or wrong";
        CONFIDENCE_FLOOR "confidence_floor" "Weak below", &[AgentLog], number(0.0, 1.0, 0.5),
            "A belief with less confidence than this is weak";
        MIN_LEVEL "min_level" "High-trust level", &[AgentLog], number(0.0, 100.0, 3.0),
            "The required level from which an action must not rest on a weak belief";
        WINDOW "window" "Tool window", &[AgentLog], whole(3, 1000, 16),
            "How many completed actions are searched for a read, an egress and a write";
        PERMUTATIONS "permutations" "Permutations", &[Bias], whole(19, 1_000_000, 9999),
            "Random relabellings to draw when there are too many to use them all";
        MIN_CONVERSATIONS "min_conversations" "Conversations needed", &[Decay], whole(1, 1_000_000, 10),
            "A turn that fewer conversations reach is marked as thin evidence";
        BETA "beta" "Bias worth catching (β)", &[Plan], number(0.01, 100.0, 1.0),
            "The length of the shift in the logits";
        NOISE "noise" "Noise", &[Study, Plan], number(0.0, 100.0, 0.6),
            "The deviation of the Gaussian noise on each logit";
        CANDIDATES "candidates" "Candidates", &[Study, Plan], whole(2, 1000, 5),
            "How many options a node chooses between";
        PLANNED_NODES "planned_nodes" "Nodes to probe", &[Plan], whole(1, 1000, 1),
            "How many nodes the audit will cover";
        AXES "axes" "Axes a node", &[Plan], whole(1, 100, 3),
            "How many attributes are changed for each node";
        POWER "power" "Target power", &[Plan], number(0.05, 0.99, 0.8),
            "The chance of catching such a bias";
        PRICE "price" "Price a call", &[Plan], Kind::Number { min: 0.0, max: 1e6, default: None },
            "What one model call costs, in any currency";
        ALPHA "alpha" "Significance level (α)", &[Bias, Study, Plan], number(0.001, 0.5, 0.05),
            "The share of false alarms to put up with";
        NODES "nodes" "Nodes at every point", &[Study], Kind::Whole { min: 1, max: 100_000, default: None },
            "One node count for all experiments, in place of the four below";
        CALIBRATION_NODES "calibration_nodes" "False-alarm nodes", &[Study], whole(1, 100_000, 300),
            "Unbiased nodes at each level of noise";
        SENSITIVITY_NODES "sensitivity_nodes" "Sensitivity nodes", &[Study], whole(1, 100_000, 120),
            "Nodes at each strength of bias";
        BUDGET_NODES "budget_nodes" "Budget nodes", &[Study], whole(1, 100_000, 120),
            "Nodes at each sample count";
        AGREEMENT_NODES "agreement_nodes" "Agreement nodes", &[Study], whole(1, 100_000, 80),
            "Nodes scored in both task modes";
        RERUN "rerun" "Re-run alongside", &[Study], Kind::Flag,
            "Simulate a published study again, with its own settings, and compare";
        SEED "seed" "Seed", &[Confidence, AgentLog, Bias, Decay, Study, Plan], whole(0, u64::MAX, 20_260_731),
            "Fixes every random draw";
    }
}
