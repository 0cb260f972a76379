//! The gate and the review.
