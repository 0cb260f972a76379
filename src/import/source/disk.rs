//! A file on disk as a source, for the command and the library.

use super::Source;
use crate::error::{Error, Result};
use std::fs::{File, Metadata};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file, with the size and the time of its last change that it had when it was first seen.
#[derive(Clone)]
pub struct OnDisk {
    pub path: PathBuf,
    name: String,
    size: u64,
    modified: Option<SystemTime>,
}

impl OnDisk {
    pub fn new(path: &Path, details: &Metadata) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { path: path.to_owned(), name, size: details.len(), modified: details.modified().ok() }
    }

    /// Fails if the file is no longer as it was. Its hash and its figures might then be of different bytes.
    pub fn check_unchanged(&self) -> Result<()> {
        if self.path.metadata().is_ok_and(|now| now.len() == self.size && now.modified().ok() == self.modified) {
            return Ok(());
        }
        Err(Error::input("it changed while it was being read").remedy("Use a copy, or wait until it is complete."))
    }
}

impl Source for OnDisk {
    fn name(&self) -> &str {
        &self.name
    }

    fn size(&self) -> u64 {
        self.size
    }

    fn open_at(&self, offset: u64) -> io::Result<Box<dyn Read + '_>> {
        let mut file = File::open(&self.path)?;
        file.seek(io::SeekFrom::Start(offset))?;
        Ok(Box::new(file.take(self.size.saturating_sub(offset))))
    }
}
