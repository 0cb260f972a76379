//! A streaming JSON reader that builds no tree.
//!
//! `serde_json` cannot do this job: it refuses Python's `NaN`, and JavaScript's `1e400` and lone
//! surrogates, and it cannot resume after a torn line.

mod node;
mod outline;
mod parser;
mod pattern;
mod stream;

pub use node::{Node, readable, same_bytes, surrogate};
pub use outline::{Entry, Outline, Shape};
pub use parser::{Kind, Tape};
pub use stream::Stream;
