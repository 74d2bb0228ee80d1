//! Keeps every Vulkan call apart from the making and destroying of devices.
//!
//! Debian 12's validation layer, 1.3.239, finds each call's instance or device in one hash map for
//! the process, which has no lock (`GetLayerDataPtr` in its `vk_layer_data.h`). Making or destroying
//! either changes that map, and a call on another thread can then miss its entry and crash.

use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

static LAYER: RwLock<()> = RwLock::new(());

thread_local! {
    static SHARE: Cell<Option<RwLockReadGuard<'static, ()>>> = const { Cell::new(None) };
    static TURNS: Cell<usize> = const { Cell::new(0) };
}

/// While it lasts, this thread and those that it waits for may call Vulkan.
pub struct Turn(PhantomData<*const ()>);

impl Turn {
    pub fn take() -> Self {
        if TURNS.replace(TURNS.get() + 1) == 0 {
            share();
        }
        Self(PhantomData)
    }

    /// Between two calls, lets in a thread that waits to be [`alone`].
    pub fn give_way(&self) {
        aside(|| ());
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if TURNS.replace(TURNS.get() - 1) == 1 {
            SHARE.take();
        }
    }
}

fn share() {
    SHARE.set(Some(LAYER.read().unwrap_or_else(PoisonError::into_inner)));
}

/// Waits for another test. Doing so in the midst of a turn could deadlock.
pub fn aside<T>(wait: impl FnOnce() -> T) -> T {
    let had_share = SHARE.take().is_some();
    let result = wait();
    had_share.then(share);
    result
}

/// Makes or destroys instances and devices, while no other thread calls Vulkan.
pub fn alone<T>(change: impl FnOnce() -> T) -> T {
    aside(|| {
        let _all = LAYER.write().unwrap_or_else(PoisonError::into_inner);
        change()
    })
}
