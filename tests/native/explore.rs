//! Slices, groups, ranks, choices and time.
