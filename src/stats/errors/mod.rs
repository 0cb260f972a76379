//! Methods for errors that come with a stated size.

pub mod chi_square;
pub mod dependence;
pub mod masses;
pub mod memory;
pub mod normal;
pub mod share;
pub mod whole;
pub mod width;
