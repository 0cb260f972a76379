//! Output that appears whole or not at all.

use super::input::Input;
use crate::error::{Error, Result};
use crate::import::source::Source;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Refuses to write over one of the inputs.
pub fn protect(inputs: &[Input], output: &Path) -> Result<()> {
    let Ok(target) = fs::canonicalize(output) else { return Ok(()) };
    let same =
        |input: &&Input| input.path().is_some_and(|path| fs::canonicalize(path).is_ok_and(|path| path == target));
    inputs
        .iter()
        .find(same)
        .map_or(Ok(()), |input| Err(Error::usage(format!("the output would replace the input {}", input.name()))))
}

/// Writes to a file, or without one to standard output.
pub fn write(path: Option<&Path>, text: &str) -> Result<()> {
    let Some(path) = path.filter(|path| *path != Path::new("-")) else {
        let written = io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush());
        // A reader such as `head` may stop listening early.
        return written.or_else(|error| {
            if error.kind() == io::ErrorKind::BrokenPipe {
                Ok(())
            } else {
                Err(unwritable(Path::new("standard output"), &error))
            }
        });
    };
    replace(path, text).map_err(|error| unwritable(path, &error))
}

pub fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::input(format!("it cannot be written ({})", error.kind())).in_file(&path.to_string_lossy())
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    // A device or a pipe must be written to, not replaced.
    if fs::metadata(path).is_ok_and(|details| !details.is_file()) {
        return fs::write(path, text);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    draft.write_all(text.as_bytes())?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}
