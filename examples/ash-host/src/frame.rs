//! The command buffer and the synchronisation objects of one frame in flight.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use crate::gpu::Gpu;
use crate::swapchain::SEMAPHORE_STAGE;

pub struct Frame {
    /// The semaphore that the swapchain signals when the frame's image may be drawn to.
    pub acquired: vk::Semaphore,
    finished: vk::Fence,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    gpu: Rc<Gpu>,
}

impl Frame {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        // Null handles may be destroyed, so a failure below leaks nothing.
        let (acquired, finished, pool, commands) = Default::default();
        let mut frame = Self { acquired, finished, pool, commands, gpu: gpu.clone() };
        let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family);
        let one = vk::CommandBufferAllocateInfo::default().command_buffer_count(1);
        // SAFETY: the descriptions are complete.
        unsafe {
            frame.acquired = gpu.device.create_semaphore(&Default::default(), None)?;
            frame.finished = gpu.device.create_fence(&signalled, None)?;
            frame.pool = gpu.device.create_command_pool(&pool, None)?;
            frame.commands = gpu.device.allocate_command_buffers(&one.command_pool(frame.pool))?[0];
        }
        Ok(frame)
    }

    /// Waits for the last submission, if there was one.
    pub fn wait(&self) -> Result<()> {
        // SAFETY: the fence is this device's.
        Ok(unsafe { self.gpu.device.wait_for_fences(&[self.finished], true, u64::MAX) }?)
    }

    /// Submits the commands that `record` records. They wait for `self.acquired`, and signal `drawn`.
    ///
    /// # Safety
    /// The frame has been waited for, `acquired` will be signalled, and `drawn` is unsignalled.
    pub unsafe fn submit(
        &self,
        drawn: vk::Semaphore,
        record: impl FnOnce(vk::CommandBuffer) -> Result<()>,
    ) -> Result<()> {
        let Gpu { device, queue, .. } = &*self.gpu;
        let once = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let [wait, signal] = [self.acquired, drawn].map(|semaphore| {
            [vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(SEMAPHORE_STAGE)]
        });
        let commands = [vk::CommandBufferSubmitInfo::default().command_buffer(self.commands)];
        let submission = vk::SubmitInfo2::default()
            .wait_semaphore_infos(&wait)
            .command_buffer_infos(&commands)
            .signal_semaphore_infos(&signal);
        // SAFETY: as the caller promises.
        unsafe {
            device.reset_command_pool(self.pool, Default::default())?;
            device.begin_command_buffer(self.commands, &once)?;
            record(self.commands)?;
            device.end_command_buffer(self.commands)?;
            device.reset_fences(&[self.finished])?;
            Ok(device.queue_submit2(*queue, &[submission], self.finished)?)
        }
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        // SAFETY: the renderer has waited for the device.
        unsafe {
            self.gpu.device.destroy_command_pool(self.pool, None);
            self.gpu.device.destroy_fence(self.finished, None);
            self.gpu.device.destroy_semaphore(self.acquired, None);
        }
    }
}
