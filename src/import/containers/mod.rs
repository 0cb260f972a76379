//! The first step of import: from a source to the sources packed in it.

mod budget;
mod compressed;
pub mod folder;
mod held;
pub mod parts;
pub mod zip;
pub mod zstandard;

pub use budget::Budget;
pub use compressed::decompressed;
pub use held::seekable;

use super::source::{Shared, Source, bytes_at};
use crate::error::{Error, Result};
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
