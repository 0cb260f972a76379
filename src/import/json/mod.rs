//! A streaming JSON reader that builds no tree.
//!
//! `serde_json` cannot do this job: it refuses Python's `NaN`, and JavaScript's `1e400` and lone
//! surrogates, and it cannot resume after a torn line.

mod cell;
mod node;
mod outline;
mod parser;
mod pattern;
mod stream;
mod token;

pub use cell::list_number;
pub use node::Node;
pub use outline::{Entry, Outline, Shape};
pub use parser::Tape;
pub use stream::Stream;
pub use token::{Kind, same_bytes};
