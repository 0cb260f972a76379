//! Tells an answer key from the files that it answers, and joins it to them.

use super::choose::{Setting, names_a_confidence};
use super::yes_no::holds_yes_or_no;
use crate::error::Result;
use crate::options::{Options, catalogue};
use crate::reading::File;
use crate::reading::join::{join, matched_columns};
use crate::vocabulary;

/// The files of a report, with any answer key joined to the others.
pub struct Keyed<'a> {
    pub files: Vec<File<'a>>,
    /// For each file, how many of its first columns came from the key.
    pub key_columns: Vec<usize>,
    /// The key, and the names of its columns that were matched.
    pub key: Option<(File<'a>, Vec<String>)>,
}

fn has_fractions(file: &File<'_>) -> bool {
    file.table
        .columns
        .0
        .iter()
        .any(|column| column.profile.mostly(column.profile.shares) && column.profile.mostly(column.profile.fractions))
}

fn has_named_confidence(file: &File<'_>, options: &Options) -> bool {
    let setting =
        Setting { options, meaning: &file.table.meaning, nests: file.table.may_gain_columns(), key_columns: 0 };
    names_a_confidence(&file.table.columns, setting)
}

/// Whether a file says itself what happened. `label` and `answer` may be what the model said.
fn has_outcome(file: &File<'_>, options: &Options) -> bool {
    let columns = &file.table.columns;
    let is_outcome = |column: usize| {
        let (name, profile) = (columns[column].last_part(), &columns[column].profile);
        !["label", "answer"].contains(&name) && profile.filled > 0 && !profile.mostly(profile.fractions)
    };
    let usual = || {
        [vocabulary::CORRECT, vocabulary::TRUE_LABEL, vocabulary::TRUTH]
            .iter()
            .any(|field| !columns.matches_among(field, is_outcome).is_empty())
    };
    let named = |name: String| columns.named(&name, &catalogue::OUTCOME).is_ok_and(is_outcome);
    !file.table.meaning.outcome.is_empty() || options.text(&catalogue::OUTCOME).map_or_else(usual, named)
}

/// The position of the one file without a confidence, if another lacks an outcome.
fn find_key(files: &[File<'_>], options: &[Options]) -> Option<usize> {
    let named: Vec<bool> =
        files.iter().zip(options).map(|(file, options)| has_named_confidence(file, options)).collect();
    let unnamed = || (0..files.len()).filter(|&index| !named[index]);
    let mut keys: Vec<usize> = unnamed().filter(|&index| !has_fractions(&files[index])).collect();
    let has_yes_or_no = |file: &File<'_>| file.table.columns.0.iter().any(|column| holds_yes_or_no(&column.profile));
    // Features between 0 and 1 could be forecasts, so a file with them is a key only if the others cannot do without one.
    let stranded = (0..files.len())
        .filter(|&index| named[index])
        .all(|index| !has_yes_or_no(&files[index]) || !files[index].table.meaning.confidence.is_empty());
    if keys.is_empty() && named.contains(&true) && stranded {
        keys = unnamed().collect();
    }
    let &[key] = &keys[..] else { return None };
    (0..files.len()).any(|index| index != key && !has_outcome(&files[index], &options[index])).then_some(key)
}

pub fn attach<'a>(mut files: Vec<File<'a>>, options: &Options) -> Result<Keyed<'a>> {
    let mut own = files.iter().map(|file| options.for_file(file.name)).collect::<Result<Vec<_>>>()?;
    let Some(index) = (files.len() > 1).then(|| find_key(&files, &own)).flatten() else {
        return Ok(Keyed { key_columns: vec![0; files.len()], files, key: None });
    };
    let (mut key, _) = (files.remove(index), own.remove(index));
    let (mut joined, mut key_columns, mut matched) = (Vec::new(), Vec::new(), Vec::new());
    for (mut file, options) in files.into_iter().zip(own) {
        let mut added = 0;
        if !has_outcome(&file, &options) {
            let name = file.name.to_string();
            let on = matched_columns(&file.table.columns, &key.table.columns, &options)
                .map_err(|error| error.in_file(&name))?;
            matched = on.iter().map(|on| key.table.columns[on.1].name.clone()).collect();
            (file.table, added) =
                join(file.table, &mut key.table, key.name, &on, &options).map_err(|error| error.in_file(&name))?;
        }
        joined.push(file);
        key_columns.push(added);
    }
    Ok(Keyed { files: joined, key_columns, key: Some((key, matched)) })
}
