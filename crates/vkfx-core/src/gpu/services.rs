//! What a host may supply besides its device: memory, threads and a log.

use std::fmt;
use std::sync::Arc;
use std::thread;

use ash::vk;

use super::Allocator;

/// A piece of work that compiles pipelines. It may take tens of milliseconds.
pub type Job = Box<dyn FnOnce() + Send>;

/// Runs the engine's jobs, such as on a host's thread pool. A closure that takes a [`Job`] implements it.
pub trait Jobs: Send + Sync {
    /// Runs `job` on another thread, at any later time. No caller ever waits for a job to start, and a job
    /// that starts after its engine has been dropped returns at once.
    fn spawn(&self, job: Job);
}

impl<F: Fn(Job) + Send + Sync> Jobs for F {
    fn spawn(&self, job: Job) {
        self(job);
    }
}

/// How much a message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LogLevel {
    /// A pipeline has been built.
    Info,
    /// A frame had to wait for pipelines, or a stage could not be prepared.
    Warning,
    /// A job has failed. Frames go on, with slower passes.
    Error,
}

/// Receives the engine's messages, on whichever thread has something to say.
pub type Log = Arc<dyn Fn(LogLevel, &str) + Send + Sync>;

/// The services that a host gives to [`Engine::with_services`](crate::Engine::with_services). Each has a
/// default.
#[derive(Clone, Default)]
pub struct HostServices {
    /// The source of device memory. Without one, the engine allocates its own.
    pub allocator: Option<Arc<dyn Allocator>>,
    /// The `pAllocator` of every Vulkan object that the engine creates.
    pub allocation_callbacks: Option<vk::AllocationCallbacks<'static>>,
    /// Where pipelines are compiled. Without it, the engine starts threads, which end with their work.
    pub jobs: Option<Arc<dyn Jobs>>,
    /// Without it, the engine is silent.
    pub log: Option<Log>,
}

/// A host's `VkAllocationCallbacks`, if it has any.
#[derive(Clone, Copy)]
pub(super) struct Callbacks(pub Option<vk::AllocationCallbacks<'static>>);

// SAFETY: the host promises, in `Engine::with_services`, that any thread may call them.
unsafe impl Send for Callbacks {}
// SAFETY: as above.
unsafe impl Sync for Callbacks {}

/// The services that pipeline building uses.
#[derive(Clone)]
pub(crate) struct Workers {
    jobs: Option<Arc<dyn Jobs>>,
    log: Option<Log>,
}

impl Workers {
    pub fn new(services: &HostServices) -> Self {
        Self { jobs: services.jobs.clone(), log: services.log.clone() }
    }

    /// Starts a job. If no thread can be started, the job is dropped, which every job tolerates.
    pub fn spawn(&self, job: impl FnOnce() + Send + 'static) {
        match &self.jobs {
            Some(jobs) => jobs.spawn(Box::new(job)),
            None => drop(thread::Builder::new().name("vkfx pipelines".into()).spawn(job)),
        }
    }

    pub fn log(&self, level: LogLevel, message: fmt::Arguments) {
        self.log.iter().for_each(|log| log(level, &message.to_string()));
    }
}
