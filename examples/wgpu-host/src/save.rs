//! From a texture to a file, by wgpu alone.

use std::fs;
use std::path::Path;
use std::sync::mpsc;

use anyhow::{Context, Result};

/// Waits for the queue, and writes an `Rgba8Unorm` texture as a PNG.
pub fn png(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    path: &Path,
) -> Result<()> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, texture.width(), texture.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.write_header()?.write_image_data(&read(device, queue, texture)?)?;
    fs::write(path, file).with_context(|| format!("cannot write {}", path.display()))
}

fn read(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Result<Vec<u8>> {
    let row = texture.width() * 4;
    let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("readback"),
        size: u64::from(stride) * u64::from(texture.height()),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    let (report, mapped) = mpsc::channel();
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., move |result| {
        let _ = report.send(result);
    });
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    mapped.recv()??;

    let bytes = buffer.get_mapped_range(..)?;
    Ok(bytes.chunks(stride as usize).flat_map(|padded| &padded[..row as usize]).copied().collect())
}
