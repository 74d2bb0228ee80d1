//! A host with its own instance, device, allocator, images and command buffers, under validation.

use std::cell::RefCell;
use std::ffi::c_void;
use std::sync::{Arc, Mutex};

use vkfx::ash::{self, ext::debug_utils, vk};
use vkfx::glam::UVec2;
use vkfx::gpu_allocator::vulkan;
use vkfx::{
    Allocation, Allocator, Engine, Error, Features, Graph, HostDevice, HostImage, Image, ImageDesc,
    ImageState, MemoryKind, MemoryRequest, Report,
};

#[derive(Clone, Copy, Debug)]
pub enum Memory {
    GpuAllocator,
    #[cfg(feature = "vk-mem")]
    VkMem,
}

impl Memory {
    pub const ALL: &[Self] = &[
        Self::GpuAllocator,
        #[cfg(feature = "vk-mem")]
        Self::VkMem,
    ];
}

type Messages = Mutex<Vec<String>>;
type Cleanup = Box<dyn FnOnce(&ash::Device)>;

pub struct Host {
    pub device: ash::Device,
    /// Whether its queue has graphics.
    pub draws: bool,
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    family: u32,
    pool: vk::CommandPool,
    cache: vk::PipelineCache,
    allocator: Option<Arc<dyn Allocator>>,
    cleanups: RefCell<Vec<Cleanup>>,
    messenger: (debug_utils::Instance, vk::DebugUtilsMessengerEXT),
    messages: Box<Messages>,
    _entry: ash::Entry,
}

unsafe extern "system" fn keep(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that it was given.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    messages.lock().unwrap().push(format!("{text:?}"));
    vk::FALSE
}

/// Lends an image of a [`Host`] to a graph.
pub fn lend(g: &mut Graph, image: ImageDesc) -> Image {
    // SAFETY: the host made it, keeps it to the end, and leaves it in its `before` state.
    g.host_image(unsafe { HostImage::new(image) })
}

impl Host {
    pub fn new(memory: Memory) -> Self {
        Self::on_family(memory, vk::QueueFlags::empty())
    }

    /// On a family without these flags if there is one, and otherwise on the first.
    pub fn on_family(memory: Memory, without: vk::QueueFlags) -> Self {
        // SAFETY: every call gets handles that were just made, and validation checks the rest.
        unsafe {
            let entry = ash::Entry::load().unwrap();
            let application = vk::ApplicationInfo::default().api_version(Engine::API_VERSION);
            let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
            let extensions =
                [debug_utils::NAME.as_ptr(), ash::ext::validation_features::NAME.as_ptr()];
            let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
            let mut checks =
                vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
            let info = vk::InstanceCreateInfo::default()
                .application_info(&application)
                .enabled_layer_names(&layers)
                .enabled_extension_names(&extensions)
                .push_next(&mut checks);
            let instance = entry.create_instance(&info, None).unwrap();
            let messages = Box::<Messages>::default();
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(
                    vk::DebugUtilsMessageSeverityFlagsEXT::WARNING
                        | vk::DebugUtilsMessageSeverityFlagsEXT::ERROR,
                )
                .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
                .pfn_user_callback(Some(keep))
                .user_data((&raw const *messages).cast_mut().cast());
            let utils = debug_utils::Instance::new(&entry, &instance);
            let messenger = utils.create_debug_utils_messenger(&info, None).unwrap();

            let is_software = |&device: &_| {
                instance.get_physical_device_properties(device).device_type
                    == vk::PhysicalDeviceType::CPU
            };
            let physical = instance
                .enumerate_physical_devices()
                .unwrap()
                .into_iter()
                .min_by_key(is_software)
                .unwrap();
            let families = instance.get_physical_device_queue_family_properties(physical);
            let wanted = |flags: vk::QueueFlags| {
                flags.contains(vk::QueueFlags::COMPUTE) && !flags.intersects(without)
            };
            let family = families.iter().position(|family| wanted(family.queue_flags)).unwrap_or(0);
            let draws = families[family].queue_flags.contains(vk::QueueFlags::GRAPHICS);
            let family = family as u32;

            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let features = vk::PhysicalDeviceFeatures::default()
                .shader_storage_image_write_without_format(true);
            let mut newer = vk::PhysicalDeviceVulkan13Features::default()
                .synchronization2(true)
                .dynamic_rendering(true);
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_features(&features)
                .push_next(&mut newer);
            let device = instance.create_device(physical, &info, None).unwrap();
            let allocator: Arc<dyn Allocator> = match memory {
                Memory::GpuAllocator => Arc::new(Mutex::new(
                    vulkan::Allocator::new(&vulkan::AllocatorCreateDesc {
                        instance: instance.clone(),
                        device: device.clone(),
                        physical_device: physical,
                        debug_settings: Default::default(),
                        buffer_device_address: false,
                        allocation_sizes: Default::default(),
                    })
                    .unwrap(),
                )),
                #[cfg(feature = "vk-mem")]
                Memory::VkMem => {
                    let info = vkfx::vk_mem::AllocatorCreateInfo::new(&instance, &device, physical);
                    Arc::new(vkfx::vk_mem::Allocator::new(info).unwrap())
                }
            };
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            Self {
                pool: device.create_command_pool(&info, None).unwrap(),
                cache: device.create_pipeline_cache(&Default::default(), None).unwrap(),
                allocator: Some(allocator),
                cleanups: RefCell::default(),
                messenger: (utils, messenger),
                _entry: entry,
                device,
                draws,
                instance,
                physical,
                family,
                messages,
            }
        }
    }

    pub fn lend_device(&self) -> HostDevice<'_> {
        HostDevice {
            instance: &self.instance,
            physical_device: self.physical,
            device: &self.device,
            queue_family: self.family,
            enabled: Features { robust_image_access: false, ..Features::ALL },
            pipeline_cache: self.cache,
        }
    }

    /// One that shares the host's allocator. Drop it before the host.
    pub fn engine(&self, frames: usize) -> Engine {
        self.engine_on(&self.lend_device(), frames).unwrap()
    }

    pub fn engine_on(&self, device: &HostDevice, frames: usize) -> Result<Engine, Error> {
        // SAFETY: the host waits for every submission, and tests drop engines first.
        let mut engine =
            unsafe { Engine::with_allocator(device, frames, self.allocator.clone().unwrap()) }?;
        engine.build_ahead = false;
        Ok(engine)
    }

    pub fn supports(&self, format: vk::Format, features: vk::FormatFeatureFlags) -> bool {
        // SAFETY: the device came from this instance.
        let properties =
            unsafe { self.instance.get_physical_device_format_properties(self.physical, format) };
        properties.optimal_tiling_features.contains(features)
    }

    /// A command buffer with these commands in it.
    pub fn record(&self, record: impl FnOnce(vk::CommandBuffer)) -> vk::CommandBuffer {
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(self.pool)
            .command_buffer_count(1);
        // SAFETY: the buffer is new.
        unsafe {
            let commands = self.device.allocate_command_buffers(&info).unwrap()[0];
            self.device.begin_command_buffer(commands, &Default::default()).unwrap();
            record(commands);
            self.device.end_command_buffer(commands).unwrap();
            commands
        }
    }

    /// Records a graph as a frame of its own. The slot must be idle.
    pub fn record_frame(
        &self,
        engine: &mut Engine,
        slot: usize,
        graph: &Graph,
    ) -> Result<vk::CommandBuffer, Error> {
        let mut result = Ok(());
        let commands = self.record(|commands| {
            // SAFETY: tests submit or discard their frames in order.
            result = unsafe {
                engine.begin_frame(slot).and_then(|mut frame| frame.record(commands, graph))
            }
        });
        result.map(|()| commands)
    }

    /// Submits each by itself, waits for them all, and fails on any validation message.
    #[track_caller]
    pub fn submit(&self, buffers: &[vk::CommandBuffer]) {
        // SAFETY: the buffers are recorded, and only this thread uses the queue.
        unsafe {
            let queue = self.device.get_device_queue(self.family, 0);
            for commands in buffers.chunks(1) {
                self.device
                    .queue_submit(
                        queue,
                        &[vk::SubmitInfo::default().command_buffers(commands)],
                        vk::Fence::null(),
                    )
                    .unwrap();
            }
            self.device.queue_wait_idle(queue).unwrap();
        }
        assert_eq!(*self.messages.lock().unwrap(), [""; 0]);
    }

    #[track_caller]
    pub fn run(&self, engine: &mut Engine, graph: &Graph) -> Result<Report, Error> {
        self.submit(&[self.record_frame(engine, 0, graph)?]);
        // SAFETY: it has just finished.
        Ok(unsafe { engine.collect(0) }?.remove(0))
    }

    /// An image with these texels that rests in `state`. It admits only to `usage`.
    pub fn image(
        &self,
        format: vk::Format,
        size: UVec2,
        usage: vk::ImageUsageFlags,
        state: ImageState,
        texels: &[u8],
    ) -> ImageDesc {
        let all = usage
            | vk::ImageUsageFlags::SAMPLED
            | vk::ImageUsageFlags::TRANSFER_SRC
            | vk::ImageUsageFlags::TRANSFER_DST;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(all);
        // SAFETY: the image is new, and the buffer is mapped and as long as the texels.
        unsafe {
            let image = self.device.create_image(&info, None).unwrap();
            let memory =
                self.allocate(self.device.get_image_memory_requirements(image), MemoryKind::Device);
            self.device.bind_image_memory(image, memory.memory, memory.offset).unwrap();
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(range(aspects(format).0));
            let view = self.device.create_image_view(&info, None).unwrap();
            self.cleanups.borrow_mut().push(Box::new(move |device| {
                device.destroy_image_view(view, None);
                device.destroy_image(image, None);
                drop(memory);
            }));

            let image = ImageDesc::new(image, view, format, size, usage, [state; 2]);
            let (buffer, mapped) = self.buffer(texels.len());
            mapped.copy_from(texels.as_ptr(), texels.len());
            self.transfer(
                &image,
                ImageState::NEW,
                ImageState::COPIED_TO,
                |commands, layout, region| {
                    self.device.cmd_copy_buffer_to_image(
                        commands,
                        buffer,
                        image.image,
                        layout,
                        region,
                    );
                },
            );
            image
        }
    }

    /// The texels of an image, which must be in its `after` state.
    pub fn read(&self, image: &ImageDesc, bytes_per_texel: usize) -> Vec<u8> {
        let length = image.size.element_product() as usize * bytes_per_texel;
        let (buffer, mapped) = self.buffer(length);
        // SAFETY: the buffer is as long as the image, and is read after the copy has finished.
        unsafe {
            self.transfer(
                image,
                image.after,
                ImageState::COPIED_FROM,
                |commands, layout, region| {
                    self.device.cmd_copy_image_to_buffer(
                        commands,
                        image.image,
                        layout,
                        buffer,
                        region,
                    );
                },
            );
            std::slice::from_raw_parts(mapped, length).to_vec()
        }
    }

    /// A mapped buffer for transfers.
    pub fn buffer(&self, length: usize) -> (vk::Buffer, *mut u8) {
        let usage = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        // SAFETY: the buffer is new.
        unsafe {
            let buffer = self
                .device
                .create_buffer(
                    &vk::BufferCreateInfo::default().size(length as u64).usage(usage),
                    None,
                )
                .unwrap();
            let memory = self
                .allocate(self.device.get_buffer_memory_requirements(buffer), MemoryKind::Download);
            self.device.bind_buffer_memory(buffer, memory.memory, memory.offset).unwrap();
            let mapped = memory.mapped.unwrap().as_ptr();
            self.cleanups.borrow_mut().push(Box::new(move |device| {
                device.destroy_buffer(buffer, None);
                drop(memory);
            }));
            (buffer, mapped)
        }
    }

    fn allocate(&self, requirements: vk::MemoryRequirements, kind: MemoryKind) -> Allocation {
        let request = MemoryRequest { requirements, kind, linear: kind != MemoryKind::Device };
        self.allocator.clone().unwrap().allocate(&request).unwrap()
    }

    /// Copies in the state `during`, and leaves the image in its `before` state.
    fn transfer(
        &self,
        image: &ImageDesc,
        from: ImageState,
        during: ImageState,
        copy: impl FnOnce(vk::CommandBuffer, vk::ImageLayout, &[vk::BufferImageCopy]),
    ) {
        let barrier = |commands, from: ImageState, to: ImageState| {
            let images = [vk::ImageMemoryBarrier2::default()
                .src_stage_mask(from.stages)
                .src_access_mask(from.access)
                .old_layout(from.layout)
                .dst_stage_mask(to.stages)
                .dst_access_mask(to.access)
                .new_layout(to.layout)
                .image(image.image)
                .subresource_range(range(aspects(image.format).1))];
            let to_host = [vk::MemoryBarrier2::default()
                .src_stage_mask(vk::PipelineStageFlags2::COPY)
                .src_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
                .dst_stage_mask(vk::PipelineStageFlags2::HOST)
                .dst_access_mask(vk::AccessFlags2::HOST_READ)];
            let dependency = vk::DependencyInfo::default()
                .image_memory_barriers(&images)
                .memory_barriers(&to_host);
            // SAFETY: the buffer is recording.
            unsafe { self.device.cmd_pipeline_barrier2(commands, &dependency) }
        };
        self.submit(&[self.record(|commands| {
            barrier(commands, from, during);
            copy(commands, during.layout, &[whole(image.size, aspects(image.format).0)]);
            barrier(commands, during, image.before);
        })]);
    }
}

pub fn whole(size: UVec2, aspect: vk::ImageAspectFlags) -> vk::BufferImageCopy {
    vk::BufferImageCopy::default()
        .image_subresource(vk::ImageSubresourceLayers::default().aspect_mask(aspect).layer_count(1))
        .image_extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
}

/// The aspect to sample and to copy, and all that the format has.
fn aspects(format: vk::Format) -> (vk::ImageAspectFlags, vk::ImageAspectFlags) {
    use vk::ImageAspectFlags as Aspect;
    match format {
        vk::Format::D32_SFLOAT => (Aspect::DEPTH, Aspect::DEPTH),
        vk::Format::D32_SFLOAT_S8_UINT => (Aspect::DEPTH, Aspect::DEPTH | Aspect::STENCIL),
        _ => (Aspect::COLOR, Aspect::COLOR),
    }
}

fn range(aspect: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1)
}

impl Drop for Host {
    fn drop(&mut self) {
        self.cleanups.take().into_iter().for_each(|cleanup| cleanup(&self.device));
        self.allocator = None;
        // SAFETY: every submission has been waited for.
        unsafe {
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_pipeline_cache(self.cache, None);
            self.device.destroy_device(None);
            self.messenger.0.destroy_debug_utils_messenger(self.messenger.1, None);
            self.instance.destroy_instance(None);
        }
        if !std::thread::panicking() {
            assert_eq!(*self.messages.lock().unwrap(), [""; 0], "something leaked");
        }
    }
}
