//! The engine inside a renderer that is not ours.

mod frames;
mod images;
mod injection;
mod names;
mod passes;
mod rig;
mod timings;
