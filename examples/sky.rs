//! The sky of an Amiga flight simulator.
//!
//! Up and down pitch, and left and right bank. With the nose above the horizon, you climb.

mod demo;

use vkfx::effects::StippleSky;
use vkfx::glam::uvec2;
use vkfx::window::Key;

const DEGREES_A_SECOND: f32 = 40.0;
const FIELD_OF_VIEW: f32 = 60.0;
const METRES_A_SECOND: f32 = 600.0;

fn main() -> anyhow::Result<()> {
    let (mut pitch, mut bank, mut altitude) = (0_f32, 0_f32, 0_f32);

    demo::run("Stippled sky", uvec2(960, 600), Default::default(), |g, input| {
        pitch += DEGREES_A_SECOND * input.axis(Key::ArrowUp, Key::ArrowDown);
        pitch = pitch.clamp(-60.0, 60.0);
        bank = (bank + DEGREES_A_SECOND * input.axis(Key::ArrowRight, Key::ArrowLeft)) % 360.0;
        let climb = METRES_A_SECOND * pitch.to_radians().sin() * input.elapsed;
        altitude = (altitude + climb).clamp(0.0, 10_000.0);
        input.readout("Pitch (up, down)", format!("{pitch:.0}°"));
        input.readout("Bank (left, right)", format!("{bank:.0}°"));
        input.readout("Altitude", format!("{altitude:.0} m"));

        // The horizon moves and turns against the aircraft.
        let horizon = 0.6 + pitch / FIELD_OF_VIEW;
        let sky = StippleSky { horizon, roll: -bank, altitude, cell: 2, ..Default::default() };
        let canvas = g.canvas(input.size);
        g.apply(sky, canvas)
    })
}
