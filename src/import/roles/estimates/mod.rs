//! Tables of estimates with error bars.

use crate::error::{Error, Result};
use crate::import::File;
use crate::import::log::Log;
use crate::import::table::Table;
use crate::model::estimates::Estimates;
use crate::options::{Options, Spec};

/// The options that only this audit takes, and that therefore choose it.
pub const TELLING: &[&Spec] = &[];

/// Whether a table that is for no other audit has error bars, and no probability with a yes-or-no outcome.
pub fn recognises(_: &Table<'_>) -> bool {
    false
}

pub fn read(_: Vec<File<'_>>, _: &Options, _: &mut Log) -> Result<Vec<Estimates>> {
    Err(Error::input("this version cannot audit error bars"))
}
