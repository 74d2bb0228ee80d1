//! The real window, on an X server of its own.

#[path = "../../support/desktop.rs"]
mod desktop;
mod dialects;
mod examples;
mod panel;
mod picture;
mod reload;
mod support;
