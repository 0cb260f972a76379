//! Bytes to a frame: `containers` unpack a source, `formats` give its rows, and `decode` stores them. Nothing here knows what a column means.

pub mod belief;
pub mod containers;
pub mod decode;
pub mod document;
pub mod formats;
pub mod json;
pub mod source;
pub mod table;
