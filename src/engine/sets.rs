//! A slot's descriptor sets. Most passes bind the same from frame to frame, and writing their sets
//! again would be the dearest part of recording them.

use ash::vk;

use crate::Error;
use crate::gpu::{Bindings, DescriptorLayout, DescriptorPools};

#[derive(Default)]
pub(super) struct Sets {
    /// For this frame alone.
    passing: DescriptorPools,
    /// Behind `kept`.
    lasting: DescriptorPools,
    /// In the order in which the last frame asked for them.
    kept: Vec<(Bindings, vk::DescriptorSet)>,
    next: usize,
    /// How many objects the device had destroyed when `kept` was started. Once that changes, an
    /// equal handle may be another object.
    destroyed: usize,
    outdated: bool,
}

impl Sets {
    /// # Safety
    /// No pending work uses the sets.
    pub unsafe fn begin_frame(&mut self) -> Result<(), Error> {
        self.next = 0;
        if std::mem::take(&mut self.outdated) {
            self.kept.clear();
            // SAFETY: as the caller promises.
            unsafe { self.lasting.reset() }?;
        }
        // SAFETY: as the caller promises.
        unsafe { self.passing.reset() }
    }

    /// A set with these bindings. `lent` says that a host's image is among them, whose handle may
    /// be another object's in the next frame.
    ///
    /// # Safety
    /// The views and buffer ranges are valid for their bindings.
    pub unsafe fn get(
        &mut self,
        layout: &DescriptorLayout,
        bindings: Bindings,
        lent: bool,
    ) -> Result<vk::DescriptorSet, Error> {
        let destroyed = layout.pipeline.device().destroyed_objects();
        if self.kept.is_empty() {
            self.destroyed = destroyed;
        }
        if !lent {
            let kept = self.kept.get(self.next);
            self.outdated |=
                destroyed != self.destroyed || kept.is_some_and(|(old, _)| *old != bindings);
            self.next += 1;
            if let Some(&(_, set)) = kept.filter(|_| !self.outdated) {
                return Ok(set);
            }
        }
        let keeps = !lent && !self.outdated;
        let pools = if keeps { &mut self.lasting } else { &mut self.passing };
        // SAFETY: as the caller promises.
        let set = unsafe { pools.create_set(layout, &bindings) };
        self.outdated |= set.is_err();
        let set = set?;
        self.kept.extend(keeps.then_some((bindings, set)));
        Ok(set)
    }
}
