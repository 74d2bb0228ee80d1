//! What the chain starts from, frame by frame.

use std::path::PathBuf;

use glam::UVec2;

use super::player::Player;
use crate::media::Error;
use crate::render::Input;
use crate::window::shell::Clock;
use crate::{Bitmap, Format};

pub struct Source {
    pub path: Option<PathBuf>,
    /// The picture, or a video's present frame.
    pub bitmap: Option<Bitmap>,
    /// Without one, the picture is as large as its room.
    pub size: Option<UVec2>,
    pub stored: Format,
    player: Option<Player>,
}

impl Source {
    pub fn new(input: Option<Input>, path: Option<PathBuf>) -> Result<Self, Error> {
        let size = input.as_ref().map(Input::size);
        let (bitmap, stored, player) = match input {
            None | Some(Input::Canvas(_)) => (None, Format::Rgba8, None),
            Some(Input::Picture(picture)) => (Some(picture.bitmap), picture.stored, None),
            Some(Input::Video(video)) => {
                let stored = video.stored();
                let (player, first_frame) = Player::new(video)?;
                (first_frame, stored, Some(player))
            }
        };
        Ok(Self { path, bitmap, size, stored, player })
    }

    pub fn is_video(&self) -> bool {
        self.player.is_some()
    }

    /// A number that changes with a video's frame.
    pub fn frame(&self) -> Option<u64> {
        self.player.as_ref().map(|player| player.frames_shown)
    }

    /// Moves a video towards the clock's time, and returns whether it is there. A video that fails
    /// stays on its last good frame.
    pub fn follow(&mut self, clock: &mut Clock) -> Result<bool, Error> {
        let (Some(player), Some(bitmap)) = (&mut self.player, &mut self.bitmap) else {
            clock.video = None;
            return Ok(true);
        };
        if let Err(error) = player.advance(clock.time - clock.start, bitmap) {
            self.player = None;
            return Err(error);
        }
        clock.video = Some((player.rate(), player.duration()));
        if clock.playing {
            // Where decoding is slower than the video, it sets the pace.
            clock.time = clock.time.min(clock.start + player.decoding_time());
        }
        Ok(player.is_at(clock.time - clock.start))
    }
}
