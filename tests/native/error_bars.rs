//! The error-bars audit.
