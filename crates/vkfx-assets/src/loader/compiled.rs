//! Compiled effects that a host trusts.

use std::fmt;
use std::sync::Arc;

/// The bytes that `vkfx compile` wrote, with the host's promise that they can be trusted. Clones share them.
///
/// A preset can name an effect that a loader returns as this type. It can never make plain bytes or a file
/// run as SPIR-V.
#[derive(Clone)]
pub struct CompiledEffect(Arc<[u8]>);

impl CompiledEffect {
    /// Vouches for the bytes. Damage and a wrong version are reported when the effect is opened.
    ///
    /// # Safety
    /// The bytes are from a source that is trusted as the program's own code is, because the driver runs
    /// their SPIR-V unchecked.
    pub unsafe fn new(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self(bytes.into())
    }

    /// The bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for CompiledEffect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CompiledEffect").field("bytes", &self.0.len()).finish()
    }
}
