//! Containers and formats.
