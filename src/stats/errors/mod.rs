//! Methods for errors beside their stated size.
