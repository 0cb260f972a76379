//! Files on disk, and standard input, as sources.

use crate::error::{Error, Result};
use crate::import::limits;
use crate::import::source::Source;
use std::fs::{self, File};
use std::io::{self, Read};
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
    /// The sources that some paths name.
    pub fn all<'a>(paths: impl Iterator<Item = &'a Path>) -> Result<Vec<Self>> {
        paths.map(Self::open).collect()
    }

    /// Where it is on disk, unless it came through a pipe.
    pub fn path(&self) -> Option<&Path> {
        if let Bytes::Path(path) = &self.bytes { Some(path) } else { None }
    }

    fn open(path: &Path) -> Result<Self> {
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
    fn open_at(&self, offset: u64) -> io::Result<Box<dyn Read + '_>> {
        Ok(match &self.bytes {
            Bytes::Path(path) => {
                let mut file = File::open(path)?;
                io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
                Box::new(file.take(self.size.saturating_sub(offset)))
            }
            Bytes::Spooled(file) => Box::new(Shared(file, offset)),
        })
    }
}
