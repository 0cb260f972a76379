//! Counterfactual probes: a node's outputs before and after one attribute is changed.

mod answers;
mod items;
mod kind;
mod long;
mod nested;
mod other_columns;
mod pairing;
mod rows;
mod sides;
mod variants;

use crate::error::{Error, Result};
use crate::limits;
use crate::model::probes::Probe;
use crate::options::Options;
use crate::reading::File;
use crate::reading::log::Log;
use crate::reading::read_each;
use crate::vocabulary;

pub fn read(files: Vec<File<'_>>, options: &Options, log: &mut Log) -> Result<Vec<Probe>> {
    let several = files.len() > 1;
    let per_file = read_each(files, options, log, |file, options, log| {
        let is_nested = file.table.columns.first(vocabulary::COUNTERFACTUALS).is_some();
        let found =
            if is_nested { nested::read(file, options, log)? } else { long::read(file, several, options, log)? };
        let failed =
            |one: &Probe| Some(format!("node “{}”, axis “{}”: {}", one.node, one.axis, one.design.as_ref().err()?));
        match found.iter().map(failed).collect::<Option<Vec<String>>>() {
            Some(reasons) if !several => {
                Err(Error::input(format!("nothing can be scored: {}", reasons[..reasons.len().min(5)].join("; "))))
            }
            _ => Ok(found),
        }
    })?;
    let all: Vec<Probe> = per_file.into_iter().flatten().collect();
    if all.iter().map(|one| &one.node).collect::<std::collections::BTreeSet<_>>().len() > limits::GROUPS {
        return Err(limits::too_many_groups("nodes"));
    }
    Ok(all)
}
