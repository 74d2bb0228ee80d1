//! Moves the memory of arrays to and from a graph's images.

use std::sync::Arc;
use std::{ptr, slice};

use pyo3::PyResult;
use vkfx::assets::Memory;
use vkfx::glam::UVec2;
use vkfx::gpu::MappedPool;
use vkfx::{Bitmap, Graph, Image, Layout, Standalone};
use vkfx_core::threads::copy;

use crate::array::{Place, Span};
use crate::cuda::{Link, SharedImage};
use crate::error::{device_error, value_error};

/// What one graph borrows until it has run.
#[derive(Default)]
pub struct Loans {
    /// Images that CUDA fills before the graph runs.
    inputs: Vec<Arc<SharedImage>>,
    /// The image that CUDA then copies to this span.
    pub output: Option<(Arc<SharedImage>, Span)>,
    /// Where the graph's download goes.
    download: Option<Span>,
}

impl Loans {
    /// Copies the graph's download, if it has one, to the host's array.
    ///
    /// # Safety
    /// That array is still alive, and nothing else is using it.
    pub unsafe fn deliver(self, downloads: &[Bitmap]) {
        if let (Some(Span { address, length, .. }), [download]) = (self.download, downloads) {
            let start = ptr::with_exposed_provenance_mut(address);
            // SAFETY: as the caller promises.
            copy(&download.bytes()[..length], unsafe { slice::from_raw_parts_mut(start, length) });
        }
    }
}

/// Declares the transfers of one graph. Each span lies in a live [`Array`](crate::array::Array), and fills an
/// image from its first texel, row after row.
pub struct Transfers<'a> {
    pub gpu: &'a Standalone,
    pub pool: &'a MappedPool,
    /// Its frame has begun.
    pub cuda: Option<&'a mut Link>,
    pub loans: Loans,
}

impl Transfers<'_> {
    /// An image that holds the span's bytes.
    pub fn input(
        &mut self,
        g: &mut Graph,
        span: Span,
        size: UVec2,
        layout: Layout,
    ) -> PyResult<Image> {
        self.check(span, size)?;
        if span.place == Place::Host {
            return Ok(g.bitmap(&self.stage(span, size, layout)?));
        }
        let link = self.link(span)?;
        let shared = link.image(size, layout)?;
        // SAFETY: the frame has begun, and the loans outlive it. The span fits the image, and its library frees it
        // only in the stream's order.
        let image = unsafe {
            link.fill(&shared, span)?;
            g.host_image(shared.as_input())
        };
        self.loans.inputs.push(shared);
        Ok(image)
    }

    /// An image for the graph to write, whose bytes then go to the span.
    pub fn output(
        &mut self,
        g: &mut Graph,
        span: Span,
        size: UVec2,
        layout: Layout,
    ) -> PyResult<Image> {
        self.check(span, size)?;
        if span.place == Place::Host {
            self.loans.download = Some(span);
            return Ok(g.readback_image(size, layout));
        }
        let shared = self.link(span)?.image(size, layout)?;
        // SAFETY: the loans outlive the frame.
        let image = g.host_image(unsafe { shared.as_output() });
        self.loans.output = Some((shared, span));
        Ok(image)
    }

    /// Copies a span of the host's memory to where the device can read it.
    fn stage(&self, span: Span, size: UVec2, layout: Layout) -> PyResult<Bitmap> {
        let length = size.element_product() as usize * layout.format.bytes_per_pixel();
        let mut buffer = self.pool.buffer(length).map_err(device_error)?;
        let start = ptr::with_exposed_provenance(span.address);
        // SAFETY: the span lies in a live array.
        let bytes = unsafe { slice::from_raw_parts(start, span.length) };
        copy(bytes, &mut buffer.bytes_mut()[..span.length]);
        Ok(Bitmap::within(Arc::new(buffer), 0, size, layout).expect("the buffer was made for it"))
    }

    fn check(&self, span: Span, size: UVec2) -> PyResult<()> {
        self.gpu.check_size(size).map_err(|_| {
            let (mib, name) = (span.length >> 20, &self.gpu.device().name);
            value_error(format!("a picture of {mib} MiB has more samples than {name} can take"))
        })
    }

    fn link(&mut self, span: Span) -> PyResult<&mut Link> {
        let link = self.cuda.as_deref_mut().filter(|link| link.place() == span.place);
        link.ok_or_else(|| value_error("a CUDA tensor is not on the image's device"))
    }
}
