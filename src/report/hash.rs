//! The SHA-256 of a source.

use crate::error::{Error, Result};
use crate::import::source::{Source, fill};
use sha2::{Digest, Sha256};

/// In lowercase hex.
pub fn sha256(source: &dyn Source) -> Result<String> {
    let in_file = |error: Error| error.in_file(source.name());
    let mut bytes = source.open().map_err(|error| in_file(error.into()))?;
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 15]);
    // A browser optimises a function only between calls, so the work goes in short ones.
    loop {
        match fill(&mut bytes, &mut buffer).map_err(in_file)? {
            0 => return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()),
            count => hasher.update(&buffer[..count]),
        }
    }
}
