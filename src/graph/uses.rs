//! Checks each node's uses as it is added, and gathers what they need of images and buffers.

use ash::vk;

use super::node::Command;
use super::texel::channels;
use super::{Graph, GraphError, Image, ImageState, Item, Node, Origin, Shape};

impl Graph {
    pub(super) fn add_node(&mut self, node: Node) {
        match self.check_shader_uses(&node).and_then(|()| self.gather_uses(&node)) {
            Ok(()) => self.nodes.push(node),
            Err(error) => self.fail(error),
        }
    }

    pub(super) fn item(&self, image: Image) -> Result<&Item, GraphError> {
        let fits =
            |item: &&Item| matches!(item.shape, Shape::Image { size, .. } if size == image.size);
        self.items.get(image.index).filter(fits).ok_or(GraphError::ForeignImage)
    }

    fn check_shader_uses(&self, node: &Node) -> Result<(), GraphError> {
        for image in node.reads().chain(node.writes()) {
            let format = self.item(image)?.texel.format;
            channels(format).ok_or(GraphError::Format(format))?;
        }
        // Only the picture under a fused pass, and its output, can lie anywhere in an image.
        let mut bound =
            node.samples().chain(node.writes().filter(|&image| Some(image) != node.output));
        if bound.any(|image| self.items[image.index].offset() != glam::UVec2::ZERO) {
            return Err(GraphError::Offset(node.label.to_string()));
        }
        Ok(())
    }

    /// An image is written once, before any read, except by a node that says that it `overwrites`.
    /// That frees the planner to move all other nodes.
    fn gather_uses(&mut self, node: &Node) -> Result<(), GraphError> {
        let exposed = matches!(node.command.as_deref(), Some(Command::Host(..)));
        let mut result = Ok(());
        node.for_each_use(|index, state: ImageState| {
            let item = &mut self.items[index];
            let needed = if matches!(item.shape, Shape::Image { .. }) {
                state.usage()
            } else {
                Default::default()
            };
            let missing =
                item.given_usage().map_or(vk::ImageUsageFlags::empty(), |given| needed & !given);
            let label = || node.label.to_string();
            let is_constant = matches!(item.origin, Origin::Bitmap(_) | Origin::History(_, 0));
            let fault = if state.writes()
                && (is_constant || (item.written || item.read) && !node.overwrites)
            {
                Some(GraphError::Overwritten(label()))
            } else if !state.writes() && !item.has_contents() {
                Some(GraphError::Unwritten(label()))
            } else {
                (!missing.is_empty()).then(|| GraphError::Usage { pass: label(), missing })
            };
            if let (Ok(()), Some(fault)) = (&result, fault) {
                result = Err(fault);
            }
            item.usage |= needed;
            item.stages |= state.stages;
            item.exposed |= exposed;
            item.written |= state.writes();
            item.read |= !state.writes();
        });
        result
    }
}
