//! Bytes to a table: `containers` unpack a source, and `formats` decode it. Nothing here knows what a column means.

pub mod belief;
pub mod containers;
pub mod document;
pub mod formats;
pub mod json;
pub mod source;
pub mod table;
