//! vkfx on wgpu's textures: wgpu draws neon rings, vkfx makes them bloom, and wgpu reads them back.
//!
//! `cargo run -p wgpu-host -- neon.png`. The calls to vkfx are in `effects.rs`.

mod device;
mod effects;
mod save;
mod scene;

use std::env;
use std::path::PathBuf;

use anyhow::{Result, bail};
use wgpu::{TextureFormat, TextureUsages};

use effects::Effects;

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 640, height: 360, depth_or_array_layers: 1 };

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    let path = match &arguments[..] {
        [path] if path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("png")) => path,
        _ => bail!("usage: wgpu-host OUTPUT.png"),
    };

    let (device, queue) = device::open()?;
    let drawn_and_read = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    let stored_and_copied = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
    let hdr = texture(&device, TextureFormat::Rgba16Float, drawn_and_read);
    let target = texture(&device, TextureFormat::Rgba8Unorm, stored_and_copied);
    let mut effects = Effects::new(&device, 1)?;

    queue.submit([scene::draw(&device, &hdr)]);
    // SAFETY: the slot is unused so far, and the views are dropped after `effects`.
    unsafe { effects.submit(&queue, 0, &hdr, &target) }?;
    save::png(&device, &queue, target.texture(), path)
}

fn texture(
    device: &wgpu::Device,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}
