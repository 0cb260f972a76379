//! The set-up scripts.
