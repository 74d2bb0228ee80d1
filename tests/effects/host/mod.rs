//! The engine inside a renderer that is not ours.

mod frames;
mod images;
mod passes;
mod rig;
