//! Uses the libraries as a C programmer does: installed, and found through pkg-config.
#![cfg(target_os = "linux")]

mod cpp_host;
mod header;
mod programs;
mod support;
