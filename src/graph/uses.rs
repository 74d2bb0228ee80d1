//! Checks each node's uses as it is added, and gathers what they need of images and buffers.

use ash::vk;
use glam::UVec2;

use super::node::Command;
use super::texel::channels;
use super::{Graph, GraphError, Image, ImageState, Item, Node, Origin, Role, Shape};

impl Graph {
    pub(super) fn add_node(&mut self, mut node: Node) {
        node.taps = self.taps;
        self.spared.take_if(|_| node.overwrites);
        match self.check_shader_uses(&node).and_then(|()| self.gather_uses(&node)) {
            Ok(()) => self.nodes.push(node),
            Err(error) => self.fail(error),
        }
    }

    pub(super) fn item(&self, image: Image) -> Result<&Item, GraphError> {
        match self.items.get(image.index) {
            Some(item @ &Item { shape: Shape::Image { size, .. }, .. }) if size == image.size => {
                Ok(item)
            }
            _ => Err(GraphError::ForeignImage),
        }
    }

    fn check_shader_uses(&self, node: &Node) -> Result<(), GraphError> {
        let mut result = Ok(());
        node.for_each_image(|image, role| match self.item(image) {
            Err(error) => result = Err(error),
            Ok(item) if channels(item.texel.format).is_none() => {
                result = Err(GraphError::Format(item.texel.format))
            }
            // Only the picture under a fused pass, and its output, can lie anywhere in an image.
            Ok(item)
                if matches!(role, Role::Sampled | Role::Stored) && item.offset() != UVec2::ZERO =>
            {
                result = Err(GraphError::Offset(node.label.to_string()));
            }
            Ok(_) => {}
        });
        result
    }

    /// An image is written once, before any read, except by a node that says that it `overwrites`.
    /// That frees the planner to move all other nodes.
    fn gather_uses(&mut self, node: &Node) -> Result<(), GraphError> {
        let exposed = matches!(
            node.command.as_deref(),
            Some(Command::Host(..) | Command::Raster(_) | Command::Mipmap(..))
        );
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
