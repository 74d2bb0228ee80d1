//! Declares work that is not a dispatch.

use super::host_pass::Recorder;
use super::{Command, Graph, HostPass, Label, Node, PassContext};

impl Graph {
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
        let checked = self.check_pass(&pass);
        let label = self.label(pass.name);
        match checked {
            Ok(()) => self.add_command(label, Command::Host(pass, Recorder(Box::new(record)))),
            Err(error) => self.fail(error),
        }
    }

    /// A command that other passes may move across.
    pub(super) fn add_movable(&mut self, part: &str, command: Command) {
        let (label, command) = (self.label(part), Some(Box::new(command)));
        self.add_node(Node { label, command, ..Node::default() });
    }

    pub(super) fn add_command(&mut self, label: Label, command: Command) {
        self.add_node(Node {
            label,
            command: Some(Box::new(command)),
            overwrites: true,
            ..Node::default()
        });
    }
}
