//! Culls the nodes that nothing needs, and fuses the rest into passes.

use smallvec::{SmallVec, smallvec};

use super::{Dispatch, Pass, Traits, Work};
use crate::graph::{Node, Origin, Shape};
use crate::{Graph, GraphError, Image};

pub(super) fn passes(graph: &Graph) -> Result<Vec<Pass<'_>>, GraphError> {
    let (live, readers) = cull(graph);
    let mut work: Vec<Work> = Vec::with_capacity(live.len());
    // Passes before this one cannot move, because something since has overwritten an image.
    let mut movable = 0;
    for node in live.into_iter().rev() {
        let next = match node.command.as_deref() {
            Some(command) => Work::Command(node, command),
            None => Work::Dispatch(fuse(graph, node, &readers, &mut work, movable)),
        };
        work.push(next);
        if node.overwrites {
            movable = work.len();
        }
    }
    for download in downloads(graph) {
        work.push(download?);
    }
    let pass = |mut work| {
        if let Work::Dispatch(dispatch) = &mut work {
            dispatch.traits = Traits::of(graph, dispatch);
        }
        Pass { work, barriers: SmallVec::new() }
    };
    Ok(work.into_iter().map(pass).collect())
}

/// The nodes whose results leave the graph, last first, and how often they need each item.
fn cull(graph: &Graph) -> (Vec<&Node>, Vec<u32>) {
    let mut readers = vec![0; graph.items.len()];
    let mut live = Vec::with_capacity(graph.nodes.len());
    for node in graph.nodes.iter().rev() {
        let (mut writes, mut needed) = (false, false);
        node.for_each_use(|index, state| {
            writes |= state.writes();
            needed |= state.writes() && (readers[index] > 0 || !is_working(graph, index));
        });
        // A host's pass that writes nothing here is there for what it does elsewhere.
        if needed || !writes {
            // What is overwritten may be overwritten only in part.
            node.for_each_use(|index, state| {
                readers[index] += u32::from(!state.writes() || node.overwrites)
            });
            live.push(&**node);
        }
    }
    (live, readers)
}

/// The node's dispatch. If it can, that takes in the pass that makes its input, which so moves to
/// the node's place, where the node's other images are ready too.
fn fuse<'g>(
    graph: &Graph,
    node: &'g Node,
    readers: &[u32],
    work: &mut Vec<Work<'g>>,
    movable: usize,
) -> Dispatch<'g> {
    let private = |input: &Image| readers[input.index] == 1 && is_working(graph, input.index);
    let host = node.input.filter(private).filter(|_| node.kernel.is_none()).and_then(|input| {
        work[movable..].iter().rposition(|work| {
            matches!(work, Work::Dispatch(host) if host.output() == Some(input) && can_join(graph, host, node))
        })
    });
    let mut nodes = match host.map(|index| work.remove(movable + index)) {
        Some(Work::Dispatch(host)) => host.nodes,
        _ => smallvec![],
    };
    nodes.push(node);
    Dispatch { nodes, traits: Traits::default() }
}

fn can_join<'g>(graph: &Graph, host: &Dispatch<'g>, node: &'g Node) -> bool {
    let allowed =
        graph.settings().fusion || node.is_idle() || host.nodes.iter().all(|n| n.is_idle());
    // A second output may have readers before this node, and so pins its pass in place.
    let can_move = host.writes().count() == 1;
    let reads_own_output = node.overwrites && node.output.is_some_and(|output| host.uses(output));
    allowed && can_move && !reads_own_output && host.has_room_for(node)
}

fn downloads(graph: &Graph) -> impl Iterator<Item = Result<Work<'_>, GraphError>> {
    graph.items.iter().enumerate().filter_map(|(index, item)| match (&item.origin, item.shape) {
        (Origin::Readback(_), _) if !item.written => {
            Some(Err(GraphError::Unwritten("download".into())))
        }
        (Origin::Readback(_), Shape::Image { size, .. }) => {
            Some(Ok(Work::Download(Image { index, size })))
        }
        _ => None,
    })
}

fn is_working(graph: &Graph, index: usize) -> bool {
    matches!(graph.items[index].origin, Origin::Working)
}
