//! Which column is taken for what, and when a question is asked.
