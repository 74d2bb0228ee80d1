//! The frame's number and time.

use std::time::Instant;

use vkfx::Settings;

/// After a slower frame the scene falls behind, so that nothing jumps.
const LONGEST_FRAME: f32 = 1.0 / 30.0;

pub struct Clock {
    /// They advance even while the scene is held, since histories build up only as time passes.
    pub settings: Settings,
    held_at: Option<f64>,
    last_tick: Instant,
}

impl Clock {
    pub fn new(held_at: Option<f64>) -> Self {
        let settings = Settings { frame: Some(0), ..Default::default() };
        Self { settings, held_at, last_tick: Instant::now() }
    }

    pub fn tick(&mut self) {
        let seconds = self.last_tick.elapsed().as_secs_f32().min(LONGEST_FRAME);
        self.last_tick = Instant::now();
        self.settings.frame = Some(self.settings.frame_number().wrapping_add(1));
        self.settings.frame_seconds = seconds;
        self.settings.time += f64::from(seconds);
    }

    /// The scene's time in the previous frame, and in this one.
    pub fn scene_times(&self) -> [f64; 2] {
        [self.settings.previous_frame().time, self.settings.time]
            .map(|time| self.held_at.unwrap_or(time))
    }
}
