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
use crate::options::{Audit, Options};
use crate::reading::detect::Opened;
use crate::reading::log::Log;
use crate::reading::{File, read_each};
use crate::vocabulary;

/// Whether a file holds JSON objects with lists of samples, which no frame would keep.
pub fn is_nested(audit: Audit, file: &File) -> bool {
    audit == Audit::Bias && file.columns().first(vocabulary::COUNTERFACTUALS).is_some()
}

/// `opened` has the same files, if any of them is nested.
pub(super) fn read(
    files: &mut [File],
    opened: &mut [Opened<'_>],
    options: &Options,
    log: &mut Log,
) -> Result<Vec<Probe>> {
    let several = files.len() > 1;
    let per_file = read_each(files, options, log, |file, options, log| {
        let found = match opened.get_mut(log.table()).filter(|_| is_nested(Audit::Bias, file)) {
            Some(own) => nested::read(file, &mut own.parts[0].table, options, log)?,
            None => long::read(file, several, options, log)?,
        };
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
