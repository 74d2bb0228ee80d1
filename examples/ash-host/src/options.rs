//! The command line, and the keys that change the same choices.

use std::fmt;

use clap::{ArgAction, Args, Parser, ValueEnum};

#[derive(Parser)]
#[command(about = "vkfx inside a small renderer written on ash. Escape closes its window")]
pub struct Options {
    /// Hold the scene at this time
    #[arg(value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub held_at: Option<f64>,
    /// Draw two eyes, with a resolution and effects that change at random, and close after this many frames
    #[arg(long, value_name = "FRAMES", conflicts_with = "Quality")]
    pub stereo: Option<Option<u64>>,
    #[command(flatten)]
    pub quality: Quality,
}

/// What a game's graphics menu would offer.
#[derive(Args, Clone, Copy)]
pub struct Quality {
    /// The antialiasing and upscaling (keys 1 to 5)
    #[arg(long, value_enum, default_value = "taa")]
    pub edges: Edges,
    /// Start without motion blur (key M)
    #[arg(long = "no-motion-blur", action = ArgAction::SetFalse)]
    pub motion_blur: bool,
    /// Start without ambient occlusion (key O)
    #[arg(long = "no-ambient-occlusion", action = ArgAction::SetFalse)]
    pub ambient_occlusion: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Edges {
    /// Temporal antialiasing
    Taa,
    /// The same, from two thirds of the window's size
    TaaUpscale,
    /// Antialiasing without history
    Smaa,
    /// The same, and then spatial upscaling from two thirds of the window's size
    Upscale,
    /// As they were rasterised
    Aliased,
}

impl Quality {
    pub fn press(&mut self, key: char) {
        match key.to_ascii_lowercase() {
            'm' => self.motion_blur ^= true,
            'o' => self.ambient_occlusion ^= true,
            digit => {
                let mut choices = ('1'..).zip(Edges::value_variants());
                self.edges = choices.find(|(key, _)| *key == digit).map_or(self.edges, |it| *it.1);
            }
        }
    }
}

/// For the window's title.
impl fmt::Display for Quality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let edges = self.edges.to_possible_value().unwrap_or_default();
        let [blur, occlusion] =
            [self.motion_blur, self.ambient_occlusion].map(|on| if on { "on" } else { "off" });
        let edges = edges.get_name();
        write!(f, "vkfx on ash: {edges} (1-5), motion blur {blur} (M), occlusion {occlusion} (O)")
    }
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|time: &f64| time.is_finite()).ok_or("give a number of seconds")
}
