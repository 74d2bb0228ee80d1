//! Graphics pipelines.

use ash::vk;
use vkfx_ir::abi::binding;

use super::{DescriptorLayout, Owned};
use crate::Error;
use crate::generated::calls::{COPY_FRAG, COVER_VERT};

const _: () = assert!(binding::FUSED_INPUT == 2, "copy.frag reads this binding");

/// Builds the pipeline that copies a picture into a target which can only be a colour attachment.
pub(super) fn pipeline(
    layout: &DescriptorLayout,
    format: vk::Format,
) -> Result<Owned<vk::Pipeline>, Error> {
    let [vertex, fragment] = [COVER_VERT, COPY_FRAG].map(bytemuck::pod_collect_to_vec);
    // SAFETY: both were compiled by our build script, for this layout.
    unsafe { triangles_pipeline(&layout.pipeline, [&vertex, &fragment], format) }
}

/// A pipeline that draws triangles into one attachment, with no vertex buffer or blending.
///
/// # Safety
/// The shaders are valid, and fit each other and the layout.
pub(super) unsafe fn triangles_pipeline(
    layout: &Owned<vk::PipelineLayout>,
    [vertex, fragment]: [&[u32]; 2],
    format: vk::Format,
) -> Result<Owned<vk::Pipeline>, Error> {
    let device = layout.device();
    // SAFETY: as the caller promises.
    let module = |spirv| unsafe { Owned::shader(device, spirv) };
    let modules = [
        (vk::ShaderStageFlags::VERTEX, module(vertex)?),
        (vk::ShaderStageFlags::FRAGMENT, module(fragment)?),
    ];
    let stages = modules.each_ref().map(|(stage, module)| {
        vk::PipelineShaderStageCreateInfo::default().stage(*stage).module(**module).name(c"main")
    });
    let vertices = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let replace = [vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&replace);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let formats = [format];
    let mut rendering =
        vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
    let info = [vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&vertices)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(**layout)
        .push_next(&mut rendering)];
    // SAFETY: the shaders fit the layout, and the format is that of a colour attachment.
    unsafe {
        Owned::new(device, |raw, callbacks| {
            let built = raw.create_graphics_pipelines(device.pipeline_cache, &info, callbacks);
            built.map(|pipelines| pipelines[0]).map_err(|(_, error)| error)
        })
    }
}
