//! Converts between an array's memory and an image, on the device.

use pyo3::PyResult;
use vkfx::glam::{UVec2, ivec2, uvec2};
use vkfx::{Graph, Image, Layout, Picture};

use crate::array::{Array, Place};
use crate::generated::calls::{Gather, Scatter};
use crate::generated::effects::ToGrey;
use crate::transfer::Transfers;

/// Drivers pad the rows of a linear image to a multiple of at most this many bytes. An image whose rows are
/// such a multiple has no padding, and is filled with one copy.
const ROW_ALIGNMENT: usize = 256;

/// Declares an image with the samples of the array's picture at `index`.
pub fn read(
    g: &mut Graph,
    transfers: &mut Transfers,
    array: &Array,
    index: usize,
    layout: Layout,
) -> PyResult<Image> {
    let span = array.span(index);
    if is_image(array, layout) {
        return transfers.input(g, span, array.size(), layout);
    }
    let samples = transfers.input(g, span, samples_size(array), samples_layout(array))?;
    let (samples, picture) = (g.only_fetched(samples), g.image(array.size(), layout));
    let [down, across, channel_stride] = array.sample_strides().map(|stride| stride as i32);
    let gather = Gather {
        samples,
        picture,
        size: array.size().as_ivec2(),
        channels: array.channels() as i32,
        is_grey: array.channels() < 3 && layout.format.is_color(),
        first: (array.first_byte() / array.sample.bytes()) as i32,
        strides: ivec2(across, down),
        channel_stride,
        row_bits: samples.size().x.ilog2() as i32,
    };
    g.compute("gather", gather, array.size());
    Ok(picture)
}

/// Encodes a picture, and stores it as the array's picture at `index`. That has no gaps, and no negative stride.
pub fn write(
    g: &mut Graph,
    transfers: &mut Transfers,
    picture: Picture,
    array: &Array,
    index: usize,
    layout: Layout,
) -> PyResult<()> {
    let (span, is_grey) = (array.span(index), array.channels() < 3);
    if is_image(array, layout) {
        let target = transfers.output(g, span, array.size(), layout)?;
        g.export(picture, target);
        return Ok(());
    }
    let picture = if is_grey { g.apply(ToGrey::default(), picture) } else { picture };
    let encoded = g.image(array.size(), layout);
    g.export(picture, encoded);
    let samples = transfers.output(g, span, samples_size(array), samples_layout(array))?;
    let [down, across, channel_stride] = array.sample_strides().map(|stride| stride as i32);
    let scatter = Scatter {
        picture: g.only_fetched(encoded),
        samples,
        size: array.size().as_ivec2(),
        channels: array.channels() as i32,
        is_interleaved: (channel_stride == 1).into(),
        is_grey,
        strides: ivec2(across, down),
        first: 0,
        channel_stride,
        row_bits: samples.size().x.ilog2() as i32,
    };
    g.compute("scatter", scatter, array.size());
    Ok(())
}

/// Whether a picture's memory is that of an image already.
fn is_image(array: &Array, layout: Layout) -> bool {
    let (channels, width) = (array.channels() as isize, array.size().x as isize);
    let row_bytes = width as usize * layout.format.bytes_per_pixel();
    layout.format.sample_type() == array.sample.format().sample_type()
        && layout.format.channels() == array.channels()
        && array.sample_strides() == [width * channels, channels, (channels > 1).into()]
        && (array.place == Place::Host || row_bytes.is_multiple_of(ROW_ALIGNMENT))
}

/// The size of the image that holds a picture's span, as `samples.glsl` describes. It is about square, so that
/// it fits the device for as long as possible.
fn samples_size(array: &Array) -> UVec2 {
    let count = array.span(0).length / array.sample.bytes();
    let width = ((count - 1).isqrt() + 1).next_power_of_two().max(ROW_ALIGNMENT);
    // Sharing a new image with CUDA is slow, so pictures of about the same size get the same one.
    let step = if array.place == Place::Host { 1 } else { width / 16 };
    uvec2(width as u32, count.div_ceil(width).next_multiple_of(step) as u32)
}

fn samples_layout(array: &Array) -> Layout {
    Layout::of_render_target(array.sample.format())
}
