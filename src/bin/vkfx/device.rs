//! Choosing a device, and `vkfx devices`.

use std::io::Write;

use anyhow::Result;
use vkfx::ash::vk::PhysicalDeviceType;
use vkfx::render::Limits;
use vkfx::{Options, Standalone};

#[derive(clap::Args)]
#[command(next_help_heading = "Device")]
pub struct DeviceArgs {
    /// A device from `vkfx devices` [default: the fastest]
    #[arg(long, value_name = "NAME|INDEX")]
    device: Option<String>,
    /// Turn on Vulkan validation, with synchronization checks; any message fails the run
    #[arg(long)]
    validate: bool,
}

impl DeviceArgs {
    pub fn options(&self) -> Options {
        let (device, validate) = (self.device.clone(), self.validate);
        Options { device, validate, ..Options::default() }
    }

    /// Starts the device only to ask how large a picture it takes.
    pub fn limits(&self) -> Result<Limits> {
        let options = Options { build_ahead: false, ..self.options() };
        Ok(Limits::of(&Standalone::with_options(&options)?))
    }

    /// No frame of a file has a deadline, so it builds only the pipelines that it uses.
    pub fn open(&self) -> Result<Standalone> {
        let gpu = Standalone::with_options(&Options { build_ahead: false, ..self.options() })?;
        if gpu.device().is_software() && self.device.is_none() {
            crate::message::say(format_args!(
                "note: no GPU found; using the software driver {}",
                gpu.device().name
            ));
        }
        Ok(gpu)
    }
}

pub fn list(out: &mut impl Write) -> Result<()> {
    for device in vkfx::devices()? {
        let kind = match device.kind {
            PhysicalDeviceType::DISCRETE_GPU => "discrete GPU",
            PhysicalDeviceType::INTEGRATED_GPU => "integrated GPU",
            PhysicalDeviceType::VIRTUAL_GPU => "virtual GPU",
            PhysicalDeviceType::CPU => "software",
            _ => "other",
        };
        let state =
            device.problem.map_or("usable".into(), |problem| format!("unusable: it {problem}"));
        let [major, minor] = device.vulkan;
        writeln!(
            out,
            "{}: {}, {kind}, Vulkan {major}.{minor}, {state}",
            device.index, device.name
        )?;
    }
    Ok(())
}
