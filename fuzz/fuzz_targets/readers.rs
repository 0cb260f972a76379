//! Any bytes give a report or an error. Which reader is tried follows from the seeds in the corpus.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = credence::analyze(&[("input", bytes)], &[("permutations", "19")]);
});
