//! Declares a [`Graph`]'s images, buffers and host passes, by forwarding to its render graph.

use ash::vk;
use glam::{UVec2, Vec2};
use vkfx_assets::{Bitmap, Layout};

use super::{Graph, Settings};
use crate::graph::{
    Backing, Buffer, History, HostBuffer, HostImage, HostPass, Image, Moment, PassContext,
    VirtualResource,
};

impl Graph {
    /// A working image for a kernel to write. It lives until its last reader.
    pub fn image(&mut self, size: UVec2, layout: Layout) -> Image {
        self.graph.image(size, layout, Backing::Working)
    }

    /// A working image in the graph's precision.
    pub fn color_image(&mut self, size: UVec2) -> Image {
        self.image(size, self.settings.precision.layout())
    }

    /// An image to write, which comes back in [`Report::downloads`](crate::engine::Report::downloads).
    pub fn readback_image(&mut self, size: UVec2, layout: Layout) -> Image {
        self.graph.image(size, layout, Backing::Readback(layout))
    }

    /// An image with a bitmap's stored values, unconverted. An engine uploads the bitmap once, and keeps
    /// the image until the bitmap's last clone is dropped.
    pub fn bitmap(&mut self, bitmap: &Bitmap) -> Image {
        self.graph.bitmap(bitmap)
    }

    /// As [`bitmap`](Self::bitmap), for data that shaders only `fetch`. The bitmap may have a float format
    /// even on a device that cannot filter it.
    pub fn table(&mut self, bitmap: &Bitmap) -> Image {
        let image = self.bitmap(bitmap);
        self.only_fetched(image)
    }

    /// Promises that shaders only `fetch` from an image, and never filter it. Returns the same handle.
    /// A host's image is checked regardless, since other effects may use it too.
    pub fn only_fetched(&mut self, image: Image) -> Image {
        let is_lent =
            |resource: &VirtualResource| matches!(resource.backing, Backing::HostImage(_));
        if self.graph.resource(image).is_ok_and(is_lent) {
            image
        } else {
            self.fetched_by_engine(image)
        }
    }

    /// As [`only_fetched`](Self::only_fetched), for the engine's own conversions of a host's image.
    pub(super) fn fetched_by_engine(&mut self, image: Image) -> Image {
        if self.graph.note(self.graph.resource(image).map(drop)).is_some() {
            self.graph.resources[image.index()].is_table = true;
        }
        image
    }

    /// A working image of any format, with the usage that its passes need. Its colour space and alpha mode
    /// are the defaults of [`ImageDesc::new`](crate::ImageDesc::new).
    pub fn raw_image(&mut self, size: UVec2, format: vk::Format) -> Image {
        self.graph.raw_image(size, format, Backing::Working)
    }

    /// A working buffer for a host's passes, good for any usage without an extension.
    pub fn buffer(&mut self, bytes: u64) -> Buffer {
        self.graph.add_buffer(bytes.max(1), Backing::Working)
    }

    /// A host's image, to read, to write, or both. Each is lent to a graph once.
    pub fn host_image(&mut self, image: HostImage) -> Image {
        self.graph.host_image(image)
    }

    /// A host's buffer, for its own passes. Each is lent to a graph once.
    pub fn host_buffer(&mut self, buffer: HostBuffer) -> Buffer {
        self.graph.host_buffer(buffer)
    }

    /// Replaces a working image with a host's image, after passes have been declared on it. The code that
    /// declares those passes then needs none of the host's handles. The two images must match in size,
    /// format, colour space and alpha, and the host's image is checked as in
    /// [`host_image`](Self::host_image).
    pub fn redirect(&mut self, working: Image, image: HostImage) {
        self.graph.redirect(working, image);
    }

    /// Returns two images: the one that the last graph with this history wrote, and the one for this graph
    /// to write. The first is all zeros at the start, after a [reset](crate::Settings::reset_history), and
    /// when the format changes. When the size changes, it is stretched to the new size, if shaders can
    /// write its format. A host should keep a separate `History` for each view.
    pub fn history(&mut self, history: &History, size: UVec2, format: vk::Format) -> [Image; 2] {
        self.graph.history(history, size, format, self.settings.reset_history)
    }

    /// As [`history`](Self::history), for an effect, whose clones may be applied anywhere. Each
    /// [view](crate::Settings::view), and each use within a graph, has an image of its own.
    ///
    /// An effect's history follows the graph's time. A graph with the same time as the previous one redraws
    /// that frame from the same earlier image, and a graph with an earlier time starts again from zeros.
    pub fn effect_history(
        &mut self,
        history: &History,
        size: UVec2,
        format: vk::Format,
    ) -> [Image; 2] {
        self.jittered_history(history, size, format, Vec2::ZERO)
    }

    /// As [`effect_history`](Self::effect_history), except that a graph with another jitter is a new frame
    /// even at the same time. So frames still add up while a game is paused.
    pub fn jittered_history(
        &mut self,
        history: &History,
        size: UVec2,
        format: vk::Format,
        jitter: Vec2,
    ) -> [Image; 2] {
        let Settings { view, time, reset_history, .. } = self.settings;
        self.graph.effect_history(
            history,
            size,
            format,
            (view, Moment { time, jitter }, reset_history),
        )
    }

    /// Adds a compute, raster or transfer pass of the host's own. It is culled if it writes only
    /// what nothing needs. For a raster pass, the engine sets the viewport and the scissor.
    ///
    /// # Safety
    /// `record` records valid commands for the engine's queue, and uses the graph's images and
    /// buffers only as `pass` declares.
    pub unsafe fn pass(
        &mut self,
        pass: HostPass,
        record: impl Fn(&PassContext) + Send + Sync + 'static,
    ) {
        // SAFETY: as the caller promises.
        unsafe { self.graph.pass(pass, record) }
    }
}
