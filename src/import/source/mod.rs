//! Where bytes come from.

mod bytes;
mod disk;
mod seeker;
mod text;

pub use bytes::{Shared, Source, bytes_at};
pub use disk::OnDisk;
pub use seeker::Seeker;
pub use text::{BOM, Text, fill, is_binary, open_text};
