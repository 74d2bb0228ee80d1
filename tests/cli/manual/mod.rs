//! The README, the manual and `--help` say what is true.

mod reference;
mod samples;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
