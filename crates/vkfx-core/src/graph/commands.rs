//! Declares work that is not a dispatch.

use super::host_pass::Recorder;
use super::{Command, HostPass, Label, Node, PassContext, RenderGraph};

impl RenderGraph {
    /// # Safety
    /// As for [`Graph::pass`](crate::Graph::pass).
    pub(crate) unsafe fn pass(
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

    /// Adds a command that overwrites nothing, so the planner may move other passes across it.
    pub(crate) fn add_movable(&mut self, part: &str, command: Command) {
        let (label, command) = (self.label(part), Some(Box::new(command)));
        self.add_node(Node { label, command, ..Node::default() });
    }

    /// Adds a command that may overwrite an image in use. The planner moves no pass across it.
    pub(crate) fn add_command(&mut self, label: Label, command: Command) {
        self.add_node(Node {
            label,
            command: Some(Box::new(command)),
            overwrites: true,
            ..Node::default()
        });
    }
}
