//! A plan as text, and as a Graphviz graph.

use std::fmt;

use super::{Barrier, Pass, PhysicalId, Plan};
use crate::graph::{Backing, ImageState, Shape};

fn mebibytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

impl Plan<'_> {
    /// The plan in Graphviz's language: a box for each pass, and an ellipse for each image.
    pub fn dot(&self) -> String {
        let mut lines = Vec::new();
        for (index, pass) in self.passes.iter().enumerate() {
            lines.push(format!("pass{index} [shape=box, label={:?}]", pass.name()));
            pass.work.for_each_use(|resource, state| {
                let (node, label) =
                    (format!("resource{resource}"), self.describe(self.resource_of(resource)));
                lines.push(format!("{node} [label={label:?}]"));
                lines.push(match state.writes() {
                    true => format!("pass{index} -> {node}"),
                    false => format!("{node} -> pass{index}"),
                });
            });
        }
        format!("strict digraph plan {{\n    {};\n}}\n", lines.join(";\n    "))
    }

    fn describe(&self, id: PhysicalId) -> String {
        let resource = &self.resources[id];
        let backing = match resource.backing {
            Backing::Working | Backing::Readback(_) => "working",
            Backing::Bitmap(_) => "bitmap",
            Backing::History(..) => "history",
            Backing::HostImage(_) | Backing::HostBuffer(..) => "host",
        };
        match (resource.shape, resource.backing) {
            (_, Backing::HostBuffer(..)) => format!("#{id} {backing} buffer"),
            (Shape::Buffer { bytes }, _) => format!("#{id} {backing} buffer, {bytes} bytes"),
            (shape @ Shape::Image { size, format }, _) => {
                format!(
                    "#{id} {backing} {}x{} {format:?}, {:.1} MiB",
                    size.x,
                    size.y,
                    mebibytes(shape.bytes())
                )
            }
        }
    }

    fn write_pass(&self, f: &mut fmt::Formatter<'_>, pass: &Pass) -> fmt::Result {
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        pass.work.for_each_use(|resource, state| {
            let list = if state.writes() { &mut writes } else { &mut reads };
            let name = format!("#{}", self.resource_of(resource));
            if !list.contains(&name) {
                list.push(name);
            }
        });
        writeln!(f, "  {}: [{}] -> [{}]", pass.name(), reads.join(" "), writes.join(" "))?;
        let Some(dispatch) = pass.dispatch() else { return Ok(()) };
        let (key, groups) = (dispatch.pipeline(), dispatch.groups());
        write!(f, "      {}x{} groups of {key}", groups.x, groups.y)?;
        match dispatch.bands() {
            1 => writeln!(f),
            bands => writeln!(f, ", in {bands} bands"),
        }
    }
}

impl fmt::Display for Plan<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "images, with {:.1} MiB of working memory:", mebibytes(self.working_bytes()))?;
        (0..self.resources.len()).try_for_each(|id| writeln!(f, "  {}", self.describe(id)))?;
        writeln!(f, "passes:")?;
        write_barriers(f, &self.opening)?;
        for batch in self.passes.chunk_by(|a, b| a.batch == b.batch) {
            write_barriers(f, &batch[0].barriers)?;
            if batch.len() > 1 {
                writeln!(f, "    the next {} passes may overlap", batch.len())?;
            }
            batch.iter().try_for_each(|pass| self.write_pass(f, pass))?;
        }
        write_barriers(f, &self.closing)
    }
}

fn write_barriers(f: &mut fmt::Formatter<'_>, barriers: &[Barrier]) -> fmt::Result {
    let side = |ImageState { stages, access, layout }| {
        let access =
            if access == Default::default() { String::new() } else { format!(" {access:?}") };
        format!("{layout:?} ({stages:?}{access})")
    };
    barriers.iter().try_for_each(|&Barrier { resource, from, to }| {
        writeln!(f, "    barrier #{resource}: {} -> {}", side(from), side(to))
    })
}
