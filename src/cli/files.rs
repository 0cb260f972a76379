//! Files on disk as sources, and output that appears whole or not at all.

use crate::error::{Error, Result};
use crate::import::limits;
use crate::import::source::Source;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Input {
    name: String,
    size: u64,
    bytes: Bytes,
}

#[derive(Clone)]
enum Bytes {
    Path(PathBuf),
    /// A pipe can be read only once, so it is copied to a file without a name, which leaves nothing behind.
    Spooled(Arc<std::sync::Mutex<File>>),
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let opened = || {
            if path == Path::new("-") {
                return Self::spool("stdin".to_owned(), io::stdin().lock());
            }
            let (name, details) =
                (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), fs::metadata(path)?);
            if details.is_dir() {
                Err(Error::input("it is a folder").remedy("Name the files inside it."))
            } else if details.is_file() {
                Ok(Self { name, size: details.len(), bytes: Bytes::Path(path.to_owned()) })
            } else {
                Self::spool(name, File::open(path)?)
            }
        };
        opened().map_err(|error| error.in_file(&path.to_string_lossy()))
    }

    fn spool(name: String, pipe: impl Read) -> Result<Self> {
        let mut file = tempfile::tempfile()?;
        let size = io::copy(&mut pipe.take(limits::INPUT_BYTES + 1), &mut file)?;
        Ok(Self { name, size, bytes: Bytes::Spooled(Arc::new(file.into())) })
    }
}

/// One reader's own position in a shared file.
struct Shared<'a>(&'a std::sync::Mutex<File>, u64);

impl Read for Shared<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.0.lock().map_err(|_| io::Error::other("another reader failed"))?;
        io::Seek::seek(&mut *file, io::SeekFrom::Start(self.1))?;
        file.read(buffer).inspect(|&count| self.1 += count as u64)
    }
}

impl Source for Input {
    fn name(&self) -> &str {
        &self.name
    }

    fn size(&self) -> u64 {
        self.size
    }

    /// A log that grows meanwhile is read, and hashed, only as far as it reached at first.
    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match &self.bytes {
            Bytes::Path(path) => Box::new(File::open(path)?.take(self.size)),
            Bytes::Spooled(file) => Box::new(Shared(file, 0)),
        })
    }
}

/// Refuses to write over one of the inputs.
pub fn protect(inputs: &[Input], output: &Path) -> Result<()> {
    let Ok(target) = fs::canonicalize(output) else { return Ok(()) };
    let same = |input: &&Input| matches!(&input.bytes, Bytes::Path(path) if fs::canonicalize(path).is_ok_and(|path| path == target));
    inputs
        .iter()
        .find(same)
        .map_or(Ok(()), |input| Err(Error::usage(format!("the output would replace the input {}", input.name))))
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
