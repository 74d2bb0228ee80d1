//! Records the passes of a plan, once all that they need has been made.

use ash::vk;

use super::placed::{Bound, Placed};
use super::raster;
use super::report::PendingReport;
use crate::gpu::{Attachment, Commands, Device};
use crate::graph::Command;
use crate::plan::{Pass, Work};
use crate::{HostPass, Image, PassContext};

/// `bound` has an entry for each pass before the downloads.
pub(super) fn passes(
    commands: &Commands,
    device: &Device,
    placed: &Placed,
    bound: &[Bound],
    report: &PendingReport,
) {
    let (plan, names) = (placed.plan, &device.names);
    let timestamp = |index| {
        let Some(range) = report.queries else { return };
        commands.timestamp(range, index);
        // Once anything has been drawn, lavapipe queues timestamps with its draws, and takes them only
        // at the next barrier. Without one here, that would be after the work that is to be timed.
        if device.is_software {
            commands.execution_barrier();
        }
    };
    if let Some(range) = report.queries {
        commands.prepare_queries(range);
    }
    commands.transitions(placed.transitions(&plan.opening));
    timestamp(0);
    let (timed, downloads) = plan.passes.split_at(bound.len());
    for (done, (pass, bound)) in (1..).zip(timed.iter().zip(bound)) {
        let _label = names.label(commands, || pass.name());
        commands.transitions(placed.transitions(&pass.barriers));
        work(commands, placed, pass, *bound);
        if !report.pass_names.is_empty() {
            timestamp(done);
        }
    }
    if report.pass_names.is_empty() {
        timestamp(1);
    }
    for (pass, download) in downloads.iter().zip(&report.downloads) {
        let _label = names.label(commands, || pass.name());
        commands.transitions(placed.transitions(&pass.barriers));
        download.record(commands, placed.image(pass.download()).image);
    }
    commands.transitions(placed.transitions(&plan.closing));
}

fn work(commands: &Commands, placed: &Placed, pass: &Pass, bound: Bound) {
    let Bound { pipeline, layout, set } = bound;
    match &pass.work {
        Work::Dispatch(dispatch) => {
            commands.dispatch(pipeline, layout, set, dispatch.groups(), dispatch.bands())
        }
        Work::Command(_, Command::Copy(from, to)) => {
            commands.copy(
                placed.image(*from).image,
                placed.image(*to).image,
                placed.offset(*to),
                to.size(),
            );
        }
        Work::Command(_, Command::Draw(_, to)) => {
            let (target, origin) =
                ([Attachment { view: placed.image(*to).view, clear: None }], placed.offset(*to));
            commands.render(&target, None, origin, to.size(), || {
                commands.cover(pipeline, layout, set, origin)
            });
        }
        Work::Command(_, Command::Host(pass, recorder)) => {
            let (device, buffer) = commands.raw();
            let context = PassContext {
                device,
                commands: buffer,
                pass,
                handles: &|index| placed.item(index),
            };
            with_attachments(commands, placed, pass, || (recorder.0)(&context));
        }
        Work::Command(_, Command::Raster(pass)) => raster::record(commands, placed, pass, bound),
        Work::Command(_, Command::Mipmap(from, to)) => {
            let from = from.iter().map(|&from| placed.image(from).image);
            commands.mipmap(from, placed.image(*to).image, to.size());
        }
        Work::Download(_) => {}
    }
}

fn with_attachments(commands: &Commands, placed: &Placed, pass: &HostPass, record: impl FnOnce()) {
    let Some(first) = pass.attachments().next() else { return record() };
    let attach = |image: Image, clear| Attachment { view: placed.image(image).view, clear };
    let color = |float32| vk::ClearValue { color: vk::ClearColorValue { float32 } };
    let depth =
        |depth| vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 } };
    let colors: Vec<_> =
        pass.colors.iter().map(|&(image, clear)| attach(image, clear.map(color))).collect();
    let depth = pass.depth.map(|(image, clear)| attach(image, clear.map(depth)));
    commands.render(&colors, depth, placed.offset(first), first.size(), record);
}
