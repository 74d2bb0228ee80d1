//! Files in and out, checked against the mathematics and against ffmpeg's decoders.

mod color;
mod exr;
#[path = "../model/public.rs"]
mod public;
mod radiance;
mod reading;
mod support;
mod writing;
