//! Noise to time effects on. It is built mostly by copying memory, so that the GPU is not left idle for
//! long, even at 8K.

use glam::{UVec2, Vec4, uvec2};
use vkfx_core::{Bitmap, Layout};

/// The number of pixels after which the noise repeats. It is prime, so that rows differ from each other.
const NOISE_PERIOD: u32 = 65_521;

/// Opaque white noise.
pub(super) fn noise(size: UVec2, layout: Layout) -> Bitmap {
    let pixels = size.x as usize * size.y as usize;
    let period = pixels.clamp(1, NOISE_PERIOD as usize);
    let mut random = fastrand::Rng::with_seed(1);
    let once = Bitmap::from_fn(uvec2(period as u32, 1), layout, |_| {
        Vec4::new(random.f32(), random.f32(), random.f32(), 1.0)
    });
    let mut words =
        bytemuck::pod_collect_to_vec::<_, u32>(once.bytes()).repeat(pixels.div_ceil(period));
    words.truncate(pixels * layout.format.bytes_per_pixel() / size_of::<u32>());
    Bitmap::new(size, layout, words).expect("it was cut to this size")
}
