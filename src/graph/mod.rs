//! Image handles and pass declarations. Nothing here touches a device.

mod arguments;
mod background;
mod bounds;
mod commands;
mod convert;
mod effect;
mod error;
mod held;
mod history;
mod host;
mod host_pass;
mod image;
mod item;
mod layer;
mod node;
mod pointer;
#[cfg_attr(not(feature = "shader"), expect(dead_code, reason = "only dialects draw"))]
mod raster;
mod recipe;
mod settings;
pub mod shader;
mod source;
mod state;
pub(crate) mod texel;
#[cfg(feature = "shader")]
mod textures;
mod uses;

use ash::vk;
use glam::{UVec2, Vec2};
use smol_str::SmolStr;

pub(crate) use bounds::clamp_indices;
pub use effect::{Blend, Effect, EffectInfo, Mix, Params};
pub use error::{EffectError, GraphError};
pub(crate) use held::{Held, Owner};
pub use history::History;
pub(crate) use history::HistoryId;
pub use host::{HostBuffer, HostImage, ImageDesc, Region};
pub(crate) use host_pass::Handles;
pub use host_pass::{HostPass, PassContext};
pub use image::{Buffer, Image, Picture, Scene};
pub(crate) use item::{Item, Origin, Shape};
pub use layer::Layer;
pub(crate) use node::{Command, KernelCall, Label, NeedsInput, Node, Role, StepCall};
pub use pointer::Pointer;
pub(crate) use raster::{Modules, RasterPass, RasterShader, Sampling, Wrap};
pub use settings::{Precision, Settings, Space};
pub use source::{NameError, Source};
pub use state::{BufferState, ImageState};
pub use texel::ColorSpace;
#[cfg(feature = "shader")]
pub(crate) use textures::Arrangement;

use crate::{Bitmap, Layout};
use shader::{Arguments, Call, Data, Kernel, Step, Variant};
use texel::Texel;

/// The work of one frame, as passes that declare what they read and write.
///
/// Building a graph never fails. It remembers the first mistake, and planning it reports that.
#[derive(Debug)]
pub struct Graph {
    settings: Settings,
    pub(crate) items: Vec<Item>,
    #[expect(clippy::vec_box, reason = "nodes arrive boxed, and are large")]
    pub(crate) nodes: Vec<Box<Node>>,
    pub(crate) data: Data,
    /// Pipelines that other parameter values would need.
    pub(crate) standby: Vec<Variant>,
    /// Of the shaders in it that were loaded at run time.
    pub(crate) owners: Vec<Owner>,
    /// If sizes follow a host's region: the largest that it may become, and how much larger that is.
    pub(crate) largest_region: Option<UVec2>,
    pub(crate) headroom: Vec2,
    /// The pictures that have names, oldest first.
    pub(crate) names: Vec<(SmolStr, Picture)>,
    pointer: Pointer,
    follows_pointer: bool,
    /// What the effect being applied has said of its cost.
    taps: u32,
    /// How many effects have been applied, not counting those within others.
    effects: usize,
    spared: Option<background::Spared>,
    error: Option<GraphError>,
    /// The effect being applied, and the height of its picture.
    scope: (SmolStr, u32),
}

impl Default for Graph {
    fn default() -> Self {
        Self::new(Settings::default())
    }
}

impl Graph {
    /// The longest side of a picture. A device may allow less.
    pub const MAX_SIDE: u32 = 32_768;

    /// The side that every device allows. No working image is longer than both this and its picture.
    pub(crate) const SAFE_SIDE: u32 = 4096;

    /// The most effects that can be applied in one graph.
    pub const MAX_EFFECTS: usize = 4096;

    /// An empty graph.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            items: Vec::with_capacity(32),
            nodes: Vec::with_capacity(32),
            data: Data { vectors: Vec::with_capacity(256), lists: Vec::with_capacity(128) },
            standby: Vec::with_capacity(16),
            owners: Vec::new(),
            largest_region: None,
            headroom: Vec2::ONE,
            names: Vec::new(),
            pointer: Pointer::default(),
            follows_pointer: false,
            taps: 0,
            effects: 0,
            spared: None,
            error: settings.check().err(),
            scope: Default::default(),
        }
    }

    /// Whether a graph takes pictures of this size.
    pub fn check_size(size: UVec2) -> Result<(), GraphError> {
        let fits = size.min_element() > 0 && size.max_element() <= Self::MAX_SIDE;
        fits.then_some(()).ok_or(GraphError::Size(size))
    }

    /// The first mistake that has been made in building the graph, if any.
    pub fn check(&self) -> Result<(), GraphError> {
        self.error.clone().map_or(Ok(()), Err)
    }

    /// What holds for the whole graph.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Declares passes under other settings.
    pub(crate) fn with_settings<T>(
        &mut self,
        settings: Settings,
        declare: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.settings, settings);
        let result = declare(self);
        self.settings = outer;
        result
    }

    /// Every image that a shader has written so far, in order, with the name of the work that wrote
    /// it. To look at one, [`import`](Self::import) and [`export`](Self::export) it.
    pub fn written_images(&self) -> impl Iterator<Item = (String, Image, vk::Format)> {
        let describe = |node: &Node, image: Image| {
            (node.label.to_string(), image, self.items[image.index].texel.format)
        };
        let working = self.nodes.iter().filter(|node| !node.is_idle());
        working.flat_map(move |node| node.writes().map(move |i| describe(node, i)))
    }

    /// A working image for a kernel to write. It lives until its last reader.
    pub fn image(&mut self, size: UVec2, layout: Layout) -> Image {
        self.add_image(size, layout, Origin::Working)
    }

    /// A working image in the graph's precision.
    pub fn color_image(&mut self, size: UVec2) -> Image {
        self.image(size, self.settings.precision.layout())
    }

    /// An image to write, which comes back in [`Report::downloads`](crate::Report::downloads).
    pub fn readback_image(&mut self, size: UVec2, layout: Layout) -> Image {
        self.add_image(size, layout, Origin::Readback(layout))
    }

    /// The stored values of a bitmap. An engine uploads it once, and keeps it while it has clones.
    pub fn bitmap(&mut self, bitmap: &Bitmap) -> Image {
        let known = self.items.iter().position(|info| {
            matches!(&info.origin, Origin::Bitmap(other) if other.identity() == bitmap.identity())
        });
        match known {
            Some(index) => Image { index, size: bitmap.size() },
            None => self.add_image(bitmap.size(), bitmap.layout(), Origin::Bitmap(bitmap.clone())),
        }
    }

    /// As [`bitmap`](Self::bitmap), for data that shaders only `fetch`. It may be of floats even on
    /// a device that cannot filter those.
    pub fn table(&mut self, bitmap: &Bitmap) -> Image {
        let image = self.bitmap(bitmap);
        self.only_fetched(image)
    }

    /// Promises of any image what [`table`](Self::table) does of a bitmap.
    pub(crate) fn only_fetched(&mut self, image: Image) -> Image {
        self.items[image.index].is_table = true;
        image
    }

    /// A working image of any format, with the usage that its passes need. Its colours are as in
    /// [`ImageDesc::new`].
    pub fn raw_image(&mut self, size: UVec2, format: vk::Format) -> Image {
        self.add_image(size, Texel::usual(format), Origin::Working)
    }

    /// A working buffer for a host's passes, good for any usage without an extension.
    pub fn buffer(&mut self, bytes: u64) -> Buffer {
        self.add_buffer(bytes.max(1), Origin::Working)
    }

    /// Runs a plain kernel. `part` names the pass within the effect being applied.
    pub fn dispatch<C: Call<Shader = Kernel>>(&mut self, part: &str, call: C, groups: UVec2) {
        let mut node = Node::new(self.label(part));
        node.kernel = Some(self.kernel_call(call, groups, false));
        self.add_node(node);
    }

    /// The same, with another build of the call's kernel.
    pub(crate) fn dispatch_rebuilt(
        &mut self,
        part: &str,
        call: impl Call<Shader = Kernel>,
        groups: UVec2,
        kernel: &Held<Kernel>,
        owner: &Owner,
    ) {
        self.owners.push(owner.clone());
        let call = KernelCall { kernel: kernel.clone(), ..self.kernel_call(call, groups, false) };
        self.add_node(Node { label: self.label(part), kernel: Some(call), ..Node::default() });
    }

    /// Names passes that other parameter values would bring, so that an engine can build their
    /// pipelines along with this graph's and never stall an animation.
    pub fn standby(&mut self, variants: &[Variant]) {
        self.standby.extend_from_slice(variants);
    }

    /// Says that a pixel of the effect's passes from here on may cost as much as so many texture
    /// taps. Long passes are dispatched in bands, each too short for a driver to take for a hang.
    /// An effect that stays under 64 need not say anything.
    pub fn expect_taps(&mut self, taps: u32) {
        self.taps = taps;
    }

    fn label(&self, part: &str) -> Label {
        Label { effect: self.scope.0.clone(), part: part.into(), application: self.effects }
    }

    fn kernel_call<C>(&mut self, call: C, groups: UVec2, fused: bool) -> KernelCall
    where
        C: Call<Shader = Kernel>,
    {
        let kernel = C::shader();
        if kernel.fused != fused {
            self.fail(GraphError::KernelKind(&kernel.name));
        }
        let arguments = Arguments::collect(self, |to| call.bind(to));
        KernelCall { kernel: Held::Static(kernel), groups, arguments }
    }

    fn step_call<C: Call<Shader = Step>>(&mut self, call: C) -> StepCall {
        let arguments = Arguments::collect(self, |to| call.bind(to));
        StepCall { step: Held::Static(C::shader()), arguments }
    }

    fn add_image(&mut self, size: UVec2, texel: impl Into<Texel>, origin: Origin) -> Image {
        self.note(Self::check_size(size));
        let texel = texel.into();
        self.items.push(Item::new(Shape::Image { size, format: texel.format }, texel, origin));
        Image { index: self.items.len() - 1, size }
    }

    fn add_buffer(&mut self, bytes: u64, origin: Origin) -> Buffer {
        self.items.push(Item::new(
            Shape::Buffer { bytes },
            Texel::usual(vk::Format::UNDEFINED),
            origin,
        ));
        Buffer { index: self.items.len() - 1, bytes }
    }

    fn note(&mut self, result: Result<(), GraphError>) {
        if let Err(error) = result {
            self.fail(error);
        }
    }

    fn require_size(&mut self, what: &'static str, image: Option<Image>, picture: UVec2) {
        if let Some(Image { size, .. }) = image.filter(|image| image.size != picture) {
            self.fail(GraphError::SizeMismatch { what, size, picture });
        }
    }

    pub(crate) fn fail(&mut self, error: GraphError) {
        self.error.get_or_insert(error);
    }
}
