//! The audit's options, as the statistics take them.

use crate::options::catalogue::{BinEdge, BinSizes, ConfidenceOptions};
use crate::stats::bins::{Binning, Cut};
use crate::stats::rng::Rng;

impl ConfidenceOptions {
    pub fn binning(&self) -> Binning {
        let cut = match (self.binning, self.bin_edge) {
            (BinSizes::Count, _) => Cut::Count,
            (BinSizes::Width, BinEdge::Lower) => Cut::LowerEdge,
            (BinSizes::Width, BinEdge::Upper) => Cut::UpperEdge,
        };
        Binning { bins: self.bins, cut }
    }

    /// The random stream for one job on one named selection, or on all the rows.
    pub(super) fn stream(&self, job: &str, name: Option<&str>) -> Rng {
        Rng::stream(self.seed, &format!("{job}/{}", name.unwrap_or_default()), u64::from(name.is_some()))
    }
}
