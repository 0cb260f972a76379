//! The index of a static site.
