//! The real window, on an X server of its own.

mod desktop;
mod examples;
mod panel;
mod picture;
mod support;
