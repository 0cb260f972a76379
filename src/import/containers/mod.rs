//! The first step of import: from a source to the sources packed in it.

mod budget;
mod compressed;
pub mod folder;
pub mod zip;
pub mod zstandard;

pub use budget::Budget;
pub use compressed::decompressed;

use super::limits;
use super::source::{Shared, Source, bytes_at};
use crate::error::{Error, Result};
use std::io::{self, Read};
use std::rc::Rc;

/// The one file that a source holds: itself, or what it unpacks to.
pub fn only_file(source: &dyn Source) -> Result<Shared<'_>> {
    let budget = Budget::default();
    let plain = decompressed(Rc::new(source), &budget)?;
    if !zip::starts(&bytes_at(&*plain, 0, 4)?) {
        return Ok(plain);
    }
    let mut members = zip::members(&plain)?.into_iter().filter(|member| !folder::is_clutter(&member.path));
    match (members.next(), members.next()) {
        (Some(member), None) => decompressed(Rc::new(member), &budget),
        _ => Err(Error::input("it is a ZIP archive of several files").remedy("Unpack it and use the one file.")),
    }
}

/// The source in a form that is quick to read at any offset. A packed one is unpacked into memory.
pub fn seekable<'a>(source: &Shared<'a>) -> Result<Shared<'a>> {
    if !source.is_packed() {
        return Ok(source.clone());
    }
    let mut bytes = Vec::new();
    if source.size() <= limits::HELD_BYTES {
        source.open()?.take(limits::HELD_BYTES).read_to_end(&mut bytes)?;
    }
    if source.size().max(bytes.len() as u64) >= limits::HELD_BYTES {
        return Err(limits::too_large_to_hold());
    }
    Ok(Rc::new(Held { name: source.name().to_owned(), bytes }))
}

struct Held {
    name: String,
    bytes: Vec<u8>,
}

impl Source for Held {
    fn name(&self) -> &str {
        &self.name
    }

    fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    fn open_at(&self, offset: u64) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(&self.bytes[offset.min(self.size()) as usize..]))
    }
}
