//! The former way to `report::seal`.

#[path = "../../report/seal.rs"]
mod decided;

pub(super) use decided::{close, digest};

use crate::import::source::Source;
use crate::report::{Report, verify::Verdict};

pub fn check(verdict: Verdict, saved: &Report, file: &dyn Source) -> crate::error::Result<Verdict> {
    decided::check(verdict, file, |shown| super::page::redrawn(saved, shown))
}
