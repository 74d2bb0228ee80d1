//! What a driver says of a compiled pipeline, through `VK_KHR_pipeline_executable_properties`.

use ash::vk::{self, PipelineExecutableStatisticFormatKHR as Format};

use super::Owned;
use crate::Error;
use crate::plan::Statistic;

/// # Safety
/// `pipeline` is a compute pipeline that was built to capture statistics.
pub(super) unsafe fn read(pipeline: &Owned<vk::Pipeline>) -> Result<Vec<Statistic>, Error> {
    let Some(executables) = &pipeline.device().executables else { return Ok(Vec::new()) };
    let whole = vk::PipelineInfoKHR::default().pipeline(**pipeline);
    // SAFETY: the host enabled the feature.
    if unsafe { executables.get_pipeline_executable_properties(&whole) }?.is_empty() {
        return Ok(Vec::new());
    }
    let first = vk::PipelineExecutableInfoKHR::default().pipeline(**pipeline);
    // SAFETY: as the caller promises, and it has a first executable.
    let statistics = unsafe { executables.get_pipeline_executable_statistics(&first) }?;
    Ok(statistics.iter().filter_map(convert).collect())
}

fn convert(statistic: &vk::PipelineExecutableStatisticKHR) -> Option<Statistic> {
    let name = statistic.name_as_c_str().ok()?.to_string_lossy();
    // SAFETY: the format says which member the driver wrote.
    let value = unsafe {
        match statistic.format {
            Format::BOOL32 => statistic.value.b32.into(),
            Format::INT64 => statistic.value.i64 as f64,
            Format::UINT64 => statistic.value.u64 as f64,
            Format::FLOAT64 => statistic.value.f64,
            _ => return None,
        }
    };
    // NVIDIA's driver adds 2³⁶ to this statistic, whatever the shader.
    let value = if name == "Local Memory Size" { value % 2_f64.powi(32) } else { value };
    Some(Statistic { name: name.into(), value })
}

#[cfg(test)]
mod tests {
    use vk::PipelineExecutableStatisticValueKHR as Value;

    use super::*;

    #[test]
    fn each_format_is_read_from_its_own_member() {
        for (name, format, value, expected) in [
            (c"Spills", Format::INT64, Value { i64: -3 }, -3.0),
            (c"Occupancy", Format::FLOAT64, Value { f64: 0.5 }, 0.5),
            (c"Cycles", Format::UINT64, Value { u64: 1 << 36 }, 2_f64.powi(36)),
            (c"Local Memory Size", Format::UINT64, Value { u64: (1 << 36) + 48 }, 48.0),
            (c"Local Memory Size", Format::INT64, Value { i64: 1 << 36 }, 0.0),
        ] {
            let raw = vk::PipelineExecutableStatisticKHR::default().name(name).unwrap();
            assert_eq!(convert(&raw.format(format).value(value)).unwrap().value, expected);
        }
    }
}
