//! What an effect hands back: the start of a pass, which later steps can join.

use glam::UVec2;

use super::shader::{Call, Kernel, Step, Variant};
use super::{Graph, Image, Node, Scene};

/// A colour for every pixel, not yet stored anywhere.
#[derive(Debug)]
#[must_use = "a layer is computed only when it is returned from an effect, or drawn"]
pub struct Layer {
    pub(super) node: Box<Node>,
    pub(super) scene: Option<Box<Scene>>,
    pub(super) spares_background: bool,
    pub(super) size: Option<UVec2>,
}

impl Layer {
    pub(super) fn new(node: Box<Node>) -> Self {
        Self { node, scene: None, spares_background: false, size: None }
    }

    /// Promises that the layer is transparent wherever its input's depth is background.
    /// See [`Graph::background_of`].
    pub(crate) fn sparing_background(self) -> Self {
        Self { spares_background: true, ..self }
    }

    /// Replaces the depth, camera and sun that follow the picture from here on.
    pub fn with_scene(self, scene: Scene) -> Self {
        Self { scene: Some(Box::new(scene)), ..self }
    }

    /// Gives the result another size than the input's. Such a layer replaces the picture, so its
    /// steps must ignore their colour, and it needs a [scene](Self::with_scene) of its size.
    pub fn with_size(self, size: UVec2) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Names further shaders that could start this layer for other parameter values.
    /// See [`Graph::standby`].
    pub fn with_variants(mut self, variants: &[Variant]) -> Self {
        self.node.variants.extend_from_slice(variants);
        self
    }

    pub(super) fn ignores_color(&self) -> bool {
        self.node.steps.iter().all(|call| call.step.ignores_color)
    }
}

impl Graph {
    /// A layer that a per-pixel step computes. `part` names it within the effect being applied.
    pub fn step_layer(&mut self, part: &str, call: impl Call<Shader = Step>) -> Layer {
        self.refine(Layer::new(Node::new(self.label(part))), call)
    }

    /// A layer that a fused kernel computes, by calling `emit` for every pixel.
    pub fn kernel_layer(
        &mut self,
        part: &str,
        call: impl Call<Shader = Kernel>,
        groups: UVec2,
    ) -> Layer {
        let mut node = Node::new(self.label(part));
        node.kernel = Some(self.kernel_call(call, groups, true));
        Layer::new(node)
    }

    /// Passes a layer's colour through a further step, one with `refines` in its header.
    pub fn refine(&mut self, mut layer: Layer, call: impl Call<Shader = Step>) -> Layer {
        layer.node.steps.push(self.step_call(call));
        layer
    }

    /// Stores a layer, as it is, in a new working image.
    pub fn draw(&mut self, layer: Layer, size: UVec2) -> Image {
        let output = self.color_image(size);
        self.draw_into(layer, output)
    }

    pub(crate) fn draw_into(&mut self, mut layer: Layer, output: Image) -> Image {
        layer.node.output = Some(output);
        self.add_node(layer.node);
        output
    }
}
