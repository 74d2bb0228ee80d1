//! Culls the nodes that nothing needs, and fuses the rest into passes.

use smallvec::{SmallVec, smallvec};

use super::{Dispatch, Pass, Work};
use crate::generated::calls;
use crate::graph::{Node, Origin};
use crate::{Format, Graph, GraphError, Image};

pub(super) fn passes(graph: &Graph) -> Result<Vec<Pass<'_>>, GraphError> {
    let (live, readers) = cull(graph);
    let mut dispatches: Vec<Dispatch> = Vec::with_capacity(live.len());
    for node in live.into_iter().rev() {
        let host = fusable_input(graph, node, &readers)
            .and_then(|input| dispatches.iter().rposition(|d| d.output() == Some(input)))
            .filter(|&index| can_join(graph, &dispatches[index], node));
        // The fused pass runs in the later node's place, when that one's images are ready too.
        let mut nodes = host.map_or(smallvec![], |index| dispatches.remove(index).nodes);
        nodes.push(node);
        let output = node.writes().next().map(|image| graph.images[image.index].layout.format);
        dispatches.push(Dispatch { nodes, half_output: output == Some(Format::RgbaF16) });
    }
    let work = dispatches.into_iter().map(|d| check_links(&d).map(|()| Work::Dispatch(d)));
    let work = work.chain(downloads(graph));
    work.map(|work| Ok(Pass { work: work?, barriers: SmallVec::new() })).collect()
}

/// The nodes whose results leave the graph, last first, and how often they read each image.
fn cull(graph: &Graph) -> (Vec<&Node>, Vec<u32>) {
    let mut readers = vec![0; graph.images.len()];
    let mut live = Vec::with_capacity(graph.nodes.len());
    for node in graph.nodes.iter().rev() {
        if node.writes().any(|image| readers[image.index] > 0 || !is_working(graph, image)) {
            node.reads().for_each(|image| readers[image.index] += 1);
            live.push(node);
        }
    }
    (live, readers)
}

/// The node's input, if that need never be stored because nothing else looks at it.
fn fusable_input(graph: &Graph, node: &Node, readers: &[u32]) -> Option<Image> {
    let private = |input: &Image| readers[input.index] == 1 && is_working(graph, *input);
    node.input.filter(private).filter(|_| node.kernel.is_none())
}

fn can_join<'g>(graph: &Graph, host: &Dispatch<'g>, node: &'g Node) -> bool {
    let allowed =
        graph.settings().fusion || node.is_idle() || host.nodes.iter().all(|n| n.is_idle());
    // A second output may have readers before this node, and so pins its pass in place.
    allowed && host.writes().count() == 1 && host.has_room_for(node)
}

fn downloads(graph: &Graph) -> impl Iterator<Item = Result<Work<'_>, GraphError>> {
    let images = graph.images.iter().enumerate();
    images.filter(|(_, info)| matches!(info.origin, Origin::Readback)).map(|(index, info)| {
        let download = Work::Download(Image { index, size: info.size });
        info.written.then_some(download).ok_or_else(|| GraphError::Unwritten("download".into()))
    })
}

/// A step can be linked only into a kernel that it was built with.
fn check_links(dispatch: &Dispatch) -> Result<(), GraphError> {
    let kernel = dispatch.kernel().map_or(&calls::PER_PIXEL, |call| call.kernel);
    match dispatch.steps().find(|call| kernel.function_of(call.step).is_none()) {
        Some(call) => Err(GraphError::ForeignStep(call.step.name)),
        None => Ok(()),
    }
}

fn is_working(graph: &Graph, image: Image) -> bool {
    matches!(graph.images[image.index].origin, Origin::Working)
}
