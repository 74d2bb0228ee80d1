//! A host's allocator, jobs and log, as callbacks.

use std::ffi::{c_char, c_void};
use std::ptr::{self, NonNull};
use std::sync::Arc;

use vkfx::ash::vk::{self, Handle};
use vkfx::gpu::{Job, Jobs, Log, LogLevel};
use vkfx::{Allocation, Allocator, Error, MemoryKind, MemoryRequest};

use crate::arena::c_string;
use crate::error::{Result, VkfxResult, guard};

/// The memory that one image or buffer needs.
#[repr(C)]
pub struct VkfxMemoryRequest {
    /// As Vulkan reported them.
    pub requirements: vk::MemoryRequirements,
    /// The properties that the memory type must have.
    pub required_flags: vk::MemoryPropertyFlags,
    /// Those that it had better have.
    pub preferred_flags: vk::MemoryPropertyFlags,
    /// Whether the memory must stay mapped.
    pub mapped: bool,
    /// True for a buffer, and false for an image with optimal tiling.
    pub linear: bool,
}

/// A range of device memory. The library binds it.
#[repr(C)]
pub struct VkfxAllocation {
    /// The memory object.
    pub memory: vk::DeviceMemory,
    /// Where the range starts in it.
    pub offset: u64,
    /// The address of the range, if the request was for mapped memory.
    pub mapped: *mut c_void,
    /// Yours, such as a VmaAllocation. It is passed to `free`.
    pub handle: *mut c_void,
}

/// A host's source of device memory. Give both functions, or neither.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VkfxAllocator {
    /// Passed to both.
    pub user: *mut c_void,
    /// Fills in `allocation` and returns VK_SUCCESS, or returns an error.
    pub allocate: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            request: *const VkfxMemoryRequest,
            allocation: *mut VkfxAllocation,
        ) -> VulkanResult,
    >,
    /// Frees an allocation, which the device no longer uses.
    pub free: Option<unsafe extern "C" fn(user: *mut c_void, handle: *mut c_void)>,
}

/// Keeps cbindgen from confusing it with our own `Result`.
type VulkanResult = vk::Result;

/// Work that compiles pipelines, for tens of milliseconds or more.
pub struct VkfxJob(Job);

/// A host's threads, on which pipelines are compiled.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VkfxJobs {
    /// Passed to `spawn`.
    pub user: *mut c_void,
    /// Has another thread call vkfx_job_run on `job`, once, at any later time.
    pub spawn: Option<unsafe extern "C" fn(user: *mut c_void, job: *mut VkfxJob)>,
}

/// How much a message matters.
#[repr(C)]
pub enum VkfxLogLevel {
    /// A pipeline has been built.
    Info,
    /// A frame had to wait for pipelines, or a stage could not be prepared.
    Warning,
    /// A job has failed. Frames go on, with slower passes.
    Error,
}

/// Where an engine's messages go. Calls that fail report through their own `error` instead.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VkfxLog {
    /// Passed to `write`.
    pub user: *mut c_void,
    /// `message` lasts until it returns.
    pub write: Option<
        unsafe extern "C" fn(user: *mut c_void, level: VkfxLogLevel, message: *const c_char),
    >,
}

/// Runs a job and frees it. This is safe even after its engine has been destroyed, and the job then
/// returns at once. `job` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_job_run(job: Option<Box<VkfxJob>>) {
    guard(None, || {
        job.into_iter().for_each(|job| job.0());
        Ok(())
    });
}

/// A host's callbacks or handle, which the header requires to work on any thread.
struct Shared<T>(T);

// SAFETY: as the header requires.
unsafe impl<T> Send for Shared<T> {}
// SAFETY: as the header requires.
unsafe impl<T> Sync for Shared<T> {}

impl VkfxAllocator {
    /// # Safety
    /// The callbacks do what the header says, for as long as the result lives.
    pub(crate) unsafe fn to_rust(self) -> Result<Option<Arc<dyn Allocator>>> {
        match (self.allocate, self.free) {
            (Some(_), Some(_)) => Ok(Some(Arc::new(Shared(self)))),
            (None, None) => Ok(None),
            _ => Err(VkfxResult::ErrorNull.because("`allocator` needs both `allocate` and `free`")),
        }
    }
}

/// Gives an allocation back when it is dropped.
struct Lease(Arc<Shared<VkfxAllocator>>, Shared<*mut c_void>);

impl Drop for Lease {
    fn drop(&mut self) {
        let VkfxAllocator { user, free, .. } = self.0.0;
        // SAFETY: the handle came from this allocator.
        free.inspect(|free| unsafe { free(user, self.1.0) });
    }
}

// SAFETY: as promised to `to_rust`, and checked where that is possible.
unsafe impl Allocator for Shared<VkfxAllocator> {
    fn allocate(
        self: Arc<Self>,
        request: &MemoryRequest,
    ) -> std::result::Result<Allocation, Error> {
        let &MemoryRequest { requirements, kind, linear } = request;
        let ([required_flags, preferred_flags], mapped) =
            (kind.properties(), kind != MemoryKind::Device);
        let request =
            VkfxMemoryRequest { requirements, required_flags, preferred_flags, mapped, linear };
        let (memory, null) = (vk::DeviceMemory::null(), ptr::null_mut());
        let mut given = VkfxAllocation { memory, offset: 0, mapped: null, handle: null };
        let allocate = self.0.allocate.expect("`to_rust` has checked it");
        // SAFETY: both pointers are valid for the call.
        unsafe { allocate(self.0.user, &request, &mut given) }.result()?;
        let VkfxAllocation { memory, offset, mapped, handle } = given;
        let owner = Box::new(Lease(self, Shared(handle)));
        if memory.is_null() || !offset.is_multiple_of(requirements.alignment) {
            return Err(Error::Allocator("it gave no memory, or a misaligned offset".into()));
        }
        let mapped = NonNull::new(mapped.cast()).filter(|_| request.mapped);
        Ok(Allocation { memory, offset, mapped, owner })
    }
}

impl VkfxJobs {
    /// # Safety
    /// As for [`VkfxAllocator::to_rust`].
    pub(crate) unsafe fn to_rust(self) -> Option<Arc<dyn Jobs>> {
        let (spawn, user) = (self.spawn?, Shared(self.user));
        Some(Arc::new(move |job| {
            let user = &user;
            // SAFETY: as the caller promises. `vkfx_job_run` takes the box back.
            unsafe { spawn(user.0, Box::into_raw(Box::new(VkfxJob(job)))) }
        }))
    }
}

impl VkfxLog {
    /// # Safety
    /// As for [`VkfxAllocator::to_rust`].
    pub(crate) unsafe fn to_rust(self) -> Option<Log> {
        let (write, user) = (self.write?, Shared(self.user));
        Some(Arc::new(move |level, message| {
            let level = match level {
                LogLevel::Info => VkfxLogLevel::Info,
                LogLevel::Warning => VkfxLogLevel::Warning,
                LogLevel::Error => VkfxLogLevel::Error,
            };
            let user = &user;
            // SAFETY: as the caller promises.
            unsafe { write(user.0, level, c_string(message).as_ptr()) }
        }))
    }
}
