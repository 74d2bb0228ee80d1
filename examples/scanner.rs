//! Enter or Space fires a pulse through a 3D scene. Several can run at once.

mod demo;

use vkfx::effects::{Bloom, RayMarch, Scanner, ScannerPulse, Tonemap};
use vkfx::glam::{Vec3, uvec2};
use vkfx::window::Key;

fn main() -> anyhow::Result<()> {
    let mut scanner =
        Scanner::new(ScannerPulse { speed: 6.0, max_distance: 50.0, ..Default::default() });
    // Trigger a pulse in the past, so that one is already under way when the window opens.
    scanner.trigger(-1.0, Vec3::ZERO);

    demo::run("Scanner pulse", uvec2(960, 540), Default::default(), |g, input| {
        let time = g.settings().time;
        if input.pressed(Key::Enter) | input.pressed(Key::Space) {
            scanner.trigger(time, Vec3::ZERO);
        }
        input.readout("Pulses (Enter or Space)", scanner.running(time).count().to_string());

        let mut picture = g.canvas(input.size);
        // The scene brings the depth and the camera that the scanner needs.
        picture = g.apply(RayMarch { pitch: 14.0, ..Default::default() }, picture);
        picture = g.apply(scanner.at(time), picture);
        picture = g.apply(Bloom::default(), picture);
        g.apply(Tonemap::default(), picture)
    })
}
