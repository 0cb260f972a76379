//! The options of the error-bars audit.

use super::shared::SEED;
use super::spec::*;

pub const ESTIMATE_COLUMNS: &[&Spec] = &[];

audit_options! {
    pub struct ErrorBarsOptions {
        seed: u64 = SEED,
    }
}
