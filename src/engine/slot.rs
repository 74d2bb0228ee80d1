//! What belongs to one frame in flight.

use std::sync::Arc;

use super::histories::Undo;
use super::report::{PendingReport, Report};
use super::ring::Ring;
use super::sets::Sets;
use crate::Error;
use crate::gpu::{Buffer, DescriptorPools, Device, Family, QueryPools, SharedPipeline, Texture};
use crate::graph::Owner;

#[derive(Default)]
pub(super) struct Slot {
    pub sets: Sets,
    pub raster_sets: DescriptorPools,
    pub ring: Ring,
    pub queries: QueryPools,
    pub pending: Vec<PendingReport>,
    /// The bitmaps that this frame uploads, by identity.
    pub uploads: Vec<usize>,
    /// Kept alive until the frame has run, whatever the pools release meanwhile.
    pub textures: Vec<Arc<Texture>>,
    pub buffers: Vec<Arc<Buffer>>,
    pub pipelines: Vec<SharedPipeline>,
    pub families: Vec<Family>,
    pub owners: Vec<Owner>,
    pub history_changes: Vec<Undo>,
    pub staging: Vec<Buffer>,
    /// Download buffers that have been read.
    pub collected: Vec<Buffer>,
}

impl Slot {
    /// # Safety
    /// What is pending has run on `device`.
    pub unsafe fn collect(&mut self, device: &Device) -> Result<Vec<Report>, Error> {
        // The frame has run, so a later discard must not undo it.
        self.uploads.clear();
        self.history_changes.clear();
        // SAFETY: as the caller promises.
        let reports = self.pending.iter().map(|report| unsafe { report.read(device) });
        let reports = reports.collect::<Result<_, _>>()?;
        let downloads = self.pending.drain(..).flat_map(|report| report.downloads);
        self.collected.extend(downloads.map(|download| download.buffer));
        Ok(reports)
    }

    /// # Safety
    /// No pending work uses the slot.
    pub unsafe fn reset(&mut self) -> Result<(), Error> {
        self.ring.reset();
        self.queries.reset();
        self.pending.clear();
        self.uploads.clear();
        self.textures.clear();
        self.buffers.clear();
        self.pipelines.clear();
        self.families.clear();
        self.owners.clear();
        self.history_changes.clear();
        // SAFETY: as the caller promises.
        unsafe { self.raster_sets.reset() }?;
        // SAFETY: as the caller promises.
        unsafe { self.sets.begin_frame() }
    }
}
