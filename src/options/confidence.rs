//! The options of the confidence audit.

use super::gate::{AGAINST, MARGIN};
use super::shared::SEED;
use super::spec::*;
use serde::Deserialize;

specs! {
    BINS "bins" "Bins", whole(1, 1000, 10),
        "How many groups the confidences are sorted into";
    BINNING "binning" "Binning", choice(&["width", "count"]),
        "Bins of equal width, or with equal counts of rows";
    BIN_EDGE "bin_edge" "Bin edge", choice(&["lower", "upper"]),
        "The edge that belongs to a bin; scikit-learn uses upper";
    MIN_SAMPLES "min_samples" "Rows needed to flag", whole(0, 1_000_000_000, 5),
        "A class with fewer rows is never flagged";
    ECE_THRESHOLD "ece_threshold" "ECE that flags", number(0.0, 1.0, 0.1),
        "A calibration error this large is a problem, overall or in a class";
    GAP_THRESHOLD "gap_threshold" "Gap that flags", number(0.0, 1.0, 0.1),
        "A gap this large between confidence and accuracy is a problem, overall or in a class";
    TARGET_ACCURACY "target_accuracy" "Target accuracy", share(0.01, 1.0, 0.9),
        "The accuracy that answers kept from a person must reach";
    THRESHOLD "threshold" "Selected from", number(-1e9, 1e9, 0.5),
        "In the tables of groups, a row is selected if its number is at least this";
    REFERENCE "reference" "Reference group", Kind::Text,
        "The group to which selection rates are compared, instead of the one selected most";
}

audit_options! {
    pub struct ConfidenceOptions {
        bins: u32 = BINS,
        binning: BinSizes = BINNING,
        bin_edge: BinEdge = BIN_EDGE,
        min_samples: u64 = MIN_SAMPLES,
        ece_threshold: f64 = ECE_THRESHOLD,
        gap_threshold: f64 = GAP_THRESHOLD,
        target_accuracy: f64 = TARGET_ACCURACY,
        threshold: f64 = THRESHOLD,
        reference: Option<String> = REFERENCE,
        against: Option<String> = AGAINST,
        margin: f64 = MARGIN,
        seed: u64 = SEED,
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BinSizes {
    #[default]
    Width,
    Count,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BinEdge {
    #[default]
    Lower,
    Upper,
}
