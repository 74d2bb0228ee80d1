//! Works around the faults of unloading NVIDIA's driver, which the loader does when its last instance goes.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{panic, thread};

use ash::vk;
use vkfx_core::Error;
use vkfx_core::threads::lock;

/// An instance whose only job is to keep the drivers loaded.
static KEEPER: Mutex<Option<(ash::Instance, ash::Entry)>> = Mutex::new(None);

/// Runs `load`, which may load the drivers, on a thread that ends while they are still there.
///
/// The driver brings libEGL, which leaves a destructor on the thread that loads it. That thread crashes as it
/// ends, if another one has unloaded the library by then.
pub(crate) fn on_own_thread<T: Send>(
    load: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    thread::scope(|scope| {
        let spawned = thread::Builder::new().name("vkfx loader".into()).spawn_scoped(scope, load);
        let thread = spawned.map_err(|_| vk::Result::ERROR_OUT_OF_HOST_MEMORY)?;
        thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

/// Keeps the drivers loaded from a program's second instance on, since each load leaks a little of something
/// scarce. A program with one instance pays nothing. Call it before creating an instance, so that no other
/// thread can unload the drivers meanwhile.
pub(crate) fn keep_loaded(loader: &ash::Entry) {
    static HAD_INSTANCE: AtomicBool = AtomicBool::new(false);
    let mut keeper = lock(&KEEPER);
    if HAD_INSTANCE.swap(true, Ordering::Relaxed) && keeper.is_none() {
        // SAFETY: the defaults are valid.
        let created = unsafe { loader.create_instance(&Default::default(), None) };
        *keeper = created.ok().map(|instance| (instance, loader.clone()));
    }
}

/// Lets the drivers go, which otherwise stay loaded once a program has created its second instance.
///
/// Call this before a `fork`, with every device closed. If NVIDIA's driver is loaded at the fork, a child that
/// uses it fails, and so does the parent afterwards.
pub fn unload_drivers() {
    if let Some((instance, _loader)) = lock(&KEEPER).take() {
        #[cfg(target_os = "linux")]
        pin_thread_storage();
        // SAFETY: nothing was created from it.
        unsafe { instance.destroy_instance(None) };
    }
}

/// Keeps the one library of NVIDIA's that takes static thread-local storage. glibc does not get that back, and
/// would run out after 30 loads. The library's name holds the driver's version.
#[cfg(target_os = "linux")]
fn pin_thread_storage() {
    let maps = std::fs::read("/proc/self/maps").unwrap_or_default();
    let maps = String::from_utf8_lossy(&maps);
    let mut names = maps.lines().filter_map(|line| line.rsplit('/').next());
    if let Some(name) = names.find(|name| name.starts_with("libnvidia-tls.so")) {
        // SAFETY: it is loaded already, so none of its code runs.
        std::mem::forget(unsafe { libloading::Library::new(name) });
    }
}
