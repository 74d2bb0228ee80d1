//! A stone circle at sunset, rasterised by the renderer's own pipeline in a pass of the graph.

use std::f64::consts::TAU;
use std::io::Cursor;
use std::rc::Rc;

use anyhow::Result;
use ash::vk;
use ash_host::view::View;
use glam::{Mat4, Vec2};
use vkfx::effect::Sampling;
use vkfx::{ClipY, Graph, HostPass, Image, MotionVectors, PassContext, Picture, SceneData};

use crate::gpu::Gpu;

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

pub const COLOR: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
const MOTION: vk::Format = vk::Format::R16G16_SFLOAT;
const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL_GRAPHICS;

/// `Constants` in `blocks.glsl`.
type Constants = [[f32; 4]; 8];
/// The instance count: one more than `SKY` in `blocks.glsl`.
const BLOCKS: u32 = 71;
const VERTICES_IN_BLOCK: u32 = 36;

/// What to draw in one frame.
#[derive(Clone, Copy)]
pub struct Shot {
    /// The scene's time in the previous frame, and in this one.
    pub times: [f64; 2],
    /// How far the eye is to the right of the camera's path.
    pub eye_offset: f32,
    pub sampling: Option<Sampling>,
}

pub struct Scene {
    pipeline: vk::Pipeline,
    layout: vk::PipelineLayout,
    shaders: Vec<vk::ShaderModule>,
    gpu: Rc<Gpu>,
}

impl Scene {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        // Null handles may be destroyed, so a failure below leaks nothing.
        let (pipeline, layout, shaders) = Default::default();
        let mut scene = Self { pipeline, layout, shaders, gpu: gpu.clone() };
        for spirv in [calls::SCENE_VERT, calls::SCENE_FRAG] {
            let words = ash::util::read_spv(&mut Cursor::new(spirv))?;
            let info = vk::ShaderModuleCreateInfo::default().code(&words);
            // SAFETY: the build script compiled this SPIR-V.
            scene.shaders.push(unsafe { gpu.device.create_shader_module(&info, None) }?);
        }
        let size = size_of::<Constants>() as u32;
        let constants = [vk::PushConstantRange { stage_flags: STAGES, offset: 0, size }];
        let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&constants);
        // SAFETY: every device has room for these constants.
        scene.layout = unsafe { gpu.device.create_pipeline_layout(&info, None) }?;
        scene.pipeline = scene.create_pipeline()?;
        Ok(scene)
    }

    /// Adds the pass. The graph supplies its depth and motion buffers, its barriers and its timing.
    ///
    /// # Safety
    /// The scene outlives the frame.
    pub unsafe fn draw(&self, g: &mut Graph, color: Image, shot: Shot) -> Result<Picture> {
        let size = color.size();
        let [previous, view] = shot.times.map(|time| View::at(time, size).shifted(shot.eye_offset));
        let Sampling { jitter, mip_bias } =
            shot.sampling.unwrap_or(Sampling { jitter: Vec2::ZERO, mip_bias: 0.0 });
        // To sample further right, the picture moves left. Both matrices get this frame's jitter, which
        // then cancels in the motion vectors.
        let shake = Mat4::from_translation((-2.0 * jitter / size.as_vec2()).extend(0.0));
        let rows =
            |view: &View| [0, 1, 3].map(|row| (shake * view.world_to_clip()).row(row).into());
        let ([x, y, w], [last_x, last_y, last_w]) = (rows(&view), rows(&previous));
        let [last_spin, spin] = shot.times.map(|time| (0.5 * time).rem_euclid(TAU) as f32);
        let sun = view.sun / -view.sun.z;
        let (eye, rest) = (view.eye.extend(spin).into(), [sun.x, sun.y, last_spin, mip_bias]);
        let constants: Constants = [x, y, w, last_x, last_y, last_w, eye, rest];

        let [motion, depth] = [MOTION, DEPTH].map(|format| g.raw_image(size, format));
        let pass = HostPass::new("scene")
            .color(color, Some([0.0; 4]))
            .color(motion, Some([0.0; 4]))
            .depth(depth, Some(0.0));
        let &Self { pipeline, layout, .. } = self;
        // SAFETY: the pipeline is made for these attachments, and touches nothing else.
        unsafe {
            g.pass(pass, move |cx: &PassContext| {
                let constants = bytemuck::bytes_of(&constants);
                cx.device.cmd_bind_pipeline(cx.commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
                cx.device.cmd_push_constants(cx.commands, layout, STAGES, 0, constants);
                cx.device.cmd_draw(cx.commands, VERTICES_IN_BLOCK, BLOCKS, 0, 0);
            });
        }

        // The effects get the cameras without jitter, and the jitter by itself.
        let camera = Some(view.camera()?);
        let scene = vkfx::Scene { depth: Some(depth), camera, sun: Some(view.sun) };
        let picture = Picture { color, scene };
        let data = SceneData {
            motion: Some(MotionVectors::ndc(motion, ClipY::Down)),
            previous_camera: Some(previous.camera()?),
            jitter,
            ..Default::default()
        };
        g.set_scene_data(&picture, data);
        Ok(picture)
    }

    fn create_pipeline(&self) -> Result<vk::Pipeline> {
        let stage = |stage, module| {
            vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main")
        };
        let stages = [
            stage(vk::ShaderStageFlags::VERTEX, self.shaders[0]),
            stage(vk::ShaderStageFlags::FRAGMENT, self.shaders[1]),
        ];
        let no_buffers = vk::PipelineVertexInputStateCreateInfo::default();
        let triangles = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(vk::CullModeFlags::BACK)
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .line_width(1.0);
        let one_sample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        let opaque = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA); 2];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
        let set_by_vkfx = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&[COLOR, MOTION])
            .depth_attachment_format(DEPTH);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&no_buffers)
            .input_assembly_state(&triangles)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&one_sample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&set_by_vkfx)
            .layout(self.layout)
            .push_next(&mut formats);
        let no_cache = vk::PipelineCache::null();
        // SAFETY: the description is complete, and fits the shaders.
        let built = unsafe { self.gpu.device.create_graphics_pipelines(no_cache, &[info], None) };
        Ok(built.map_err(|(_, error)| error)?[0])
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        let device = &self.gpu.device;
        // SAFETY: no frame that draws it is still running.
        unsafe {
            device.destroy_pipeline(self.pipeline, None);
            device.destroy_pipeline_layout(self.layout, None);
            self.shaders.iter().for_each(|&module| device.destroy_shader_module(module, None));
        }
    }
}
