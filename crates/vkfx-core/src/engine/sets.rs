//! Caches a frame slot's descriptor sets. Most passes bind the same resources on every frame, and rewriting
//! their sets would be the most expensive part of recording them.

use ash::vk;

use crate::Error;
use crate::gpu::{Bindings, DescriptorLayout, DescriptorPools};

#[derive(Default)]
pub(super) struct Sets {
    /// Pools for sets that are used in this frame only.
    passing: DescriptorPools,
    /// Pools for the sets in `cached`.
    lasting: DescriptorPools,
    /// The cached sets, in the order of their requests. A request is compared only with the entry at
    /// `next`.
    cached: Vec<(Bindings, vk::DescriptorSet)>,
    next: usize,
    /// How many objects the device had destroyed when `cached` was started. Once that count changes, the
    /// driver may have reused a handle, so equal bindings no longer prove that a set is valid.
    destroyed: usize,
    /// Whether `cached` no longer matches. It is then bypassed, and cleared when the slot's next frame
    /// begins.
    outdated: bool,
}

impl Sets {
    /// # Safety
    /// No pending work uses the sets.
    pub unsafe fn begin_frame(&mut self) -> Result<(), Error> {
        self.next = 0;
        if std::mem::take(&mut self.outdated) {
            self.cached.clear();
            // SAFETY: as the caller promises.
            unsafe { self.lasting.reset() }?;
        }
        // SAFETY: as the caller promises.
        unsafe { self.passing.reset() }
    }

    /// Returns a set with these bindings, from the cache if possible. `lent` says that the bindings include
    /// a host's image. Such a set is never cached, because the host may destroy the image and reuse its
    /// handle.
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
        if self.cached.is_empty() {
            self.destroyed = destroyed;
        }
        if !lent {
            let cached = self.cached.get(self.next);
            self.outdated |=
                destroyed != self.destroyed || cached.is_some_and(|(old, _)| *old != bindings);
            self.next += 1;
            if let Some(&(_, set)) = cached.filter(|_| !self.outdated) {
                return Ok(set);
            }
        }
        let caches = !lent && !self.outdated;
        let pools = if caches { &mut self.lasting } else { &mut self.passing };
        // SAFETY: as the caller promises.
        let set = unsafe { pools.create_set(layout, &bindings) };
        self.outdated |= set.is_err();
        let set = set?;
        self.cached.extend(caches.then_some((bindings, set)));
        Ok(set)
    }
}
