//! Devices under validation, shared or a test's own.
//!
//! A software driver spends much of its time compiling, on one core for each device. So there are
//! two to share, and a thread keeps to one, where its pipelines are.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use vkfx::{Options, Standalone};

use super::turns::{Turn, alone, aside};

pub const SHARED_GPUS: usize = 2;

static SHARED: [Mutex<Option<Standalone>>; SHARED_GPUS] = [const { Mutex::new(None) }; _];
/// The index of each, of which every thread that keeps to it holds a clone.
static CLAIMS: LazyLock<[Arc<usize>; SHARED_GPUS]> =
    LazyLock::new(|| std::array::from_fn(Arc::new));

thread_local! {
    static CLAIM: RefCell<Arc<usize>> =
        RefCell::new(CLAIMS.iter().min_by_key(|claim| Arc::strong_count(claim)).unwrap().clone());
}

/// A [`Standalone`], with the [`Turn`] to call it.
pub struct Gpu {
    device: Option<Standalone>,
    /// Where a shared one goes back to.
    home: Option<MutexGuard<'static, Option<Standalone>>>,
    turn: Turn,
}

fn standalone(build_ahead: bool) -> Standalone {
    let options = Options { device: None, validate: true, build_ahead };
    alone(|| Standalone::with_options(&options)).unwrap()
}

/// A device of the test's own.
pub fn new_gpu(build_ahead: bool) -> Gpu {
    Gpu { device: Some(standalone(build_ahead)), home: None, turn: Turn::take() }
}

/// This thread's shared device.
pub fn gpu() -> Gpu {
    let shared = &SHARED[CLAIM.with_borrow(|index| **index)];
    let mut home = aside(|| shared.lock()).unwrap_or_else(PoisonError::into_inner);
    let device = home.take().unwrap_or_else(|| standalone(false));
    Gpu { device: Some(device), home: Some(home), turn: Turn::take() }
}

/// Chooses which that is.
pub fn keep_to(index: usize) {
    CLAIM.set(CLAIMS[index].clone());
}

impl Deref for Gpu {
    type Target = Standalone;

    fn deref(&self) -> &Standalone {
        self.device.as_ref().unwrap()
    }
}

impl DerefMut for Gpu {
    fn deref_mut(&mut self) -> &mut Standalone {
        self.turn.give_way();
        self.device.as_mut().unwrap()
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        match &mut self.home {
            Some(home) => **home = self.device.take(),
            None => alone(|| self.device = None),
        }
    }
}
