//! `vkfx._native`, the compiled part of the Python package. `_native.pyi` declares it to Python.
//!
//! Python lends its arrays as [`Array`](array::Array)s, and describes a call as a [`Job`](job::Job). A
//! [`Device`](device::Device) makes a graph for each picture of the batch. An array's memory goes to the
//! device as it is, and shaders put its samples in order.

mod array;
mod camera;
mod catalog;
mod chain;
mod convert;
mod cuda;
mod device;
mod dlpack;
mod error;
mod job;
mod options;
mod transfer;

mod generated {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::array::Array;
    #[pymodule_export]
    use crate::catalog::{effects, presets};
    #[pymodule_export]
    use crate::chain::Chain;
    #[pymodule_export]
    use crate::device::{Device, devices, unload_drivers};
    #[pymodule_export]
    use crate::job::Job;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
