//! The least that opens a window. Up and down change the blur.

use vkfx::window::{Key, Window};
use vkfx::{Settings, effects::Blur, media, param::Length};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let photo = media::read("docs/images/effects/ray-march.webp")?.bitmap;
    let mut sigma = 4.0;
    Window::new("Blur").show(Settings::default(), |g, input| {
        sigma = f32::max(0.0, sigma + 10.0 * input.axis(Key::ArrowUp, Key::ArrowDown));
        let picture = g.load(&photo);
        g.apply(Blur { sigma: Length::Pixels(sigma), ..Default::default() }, picture)
    })?;
    Ok(())
}
