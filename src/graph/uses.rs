//! Checks each node's uses as it is added, and gathers what they need of images and buffers.

use ash::vk;
use glam::UVec2;

use super::node::Command;
use super::texel::channels;
use super::{Graph, GraphError, Image, ImageState, Item, Node, Origin, Role, Shape};

impl Graph {
    pub(super) fn add_node(&mut self, node: impl Into<Box<Node>>) {
        let mut node = node.into();
        node.list_images();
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
        for &(image, role) in &node.images {
            let item = self.item(image)?;
            if channels(item.texel.format).is_none() {
                return Err(GraphError::Format(item.texel.format));
            }
            // Only the picture under a fused pass, and its output, can lie anywhere in an image.
            if matches!(role, Role::Sampled | Role::Stored) && item.offset() != UVec2::ZERO {
                return Err(GraphError::Offset(node.label.to_string()));
            }
        }
        Ok(())
    }

    /// An image is written once, before any read, except by a node that says that it `overwrites`.
    /// That frees the planner to move all other nodes.
    fn gather_uses(&mut self, node: &Node) -> Result<(), GraphError> {
        let exposed = matches!(
            node.command.as_deref(),
            Some(Command::Host(..) | Command::Raster(_) | Command::Mipmap(..))
        );
        let mut fault = None;
        node.for_each_use(|index, state: ImageState| {
            let (item, writes) = (&mut self.items[index], state.writes());
            let needed = if matches!(item.shape, Shape::Image { .. }) {
                state.usage()
            } else {
                Default::default()
            };
            let missing =
                item.given_usage().map_or(vk::ImageUsageFlags::empty(), |given| needed & !given);
            let label = || node.label.to_string();
            let is_constant = matches!(item.origin, Origin::Bitmap(_) | Origin::History(_, 0));
            if item.mipmapped && item.written {
                if ![ImageState::MIPMAPPING, ImageState::RASTER_SAMPLED].contains(&state) {
                    let why = "uses an image with mipmaps, which only a raster pass can sample";
                    fault.get_or_insert(GraphError::Pass(label(), why));
                }
            } else if writes && (is_constant || (item.written || item.read) && !node.overwrites) {
                fault.get_or_insert(GraphError::Overwritten(label()));
            } else if !writes && !item.has_contents() {
                fault.get_or_insert(GraphError::Unwritten(label()));
            } else if !missing.is_empty() {
                fault.get_or_insert(GraphError::Usage { pass: label(), missing });
            }
            item.usage |= needed;
            item.stages |= state.stages;
            item.exposed |= exposed;
            item.written |= writes;
            item.read |= !writes;
        });
        fault.map_or(Ok(()), Err)
    }
}
