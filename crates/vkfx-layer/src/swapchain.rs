//! The program's swapchains: their creation, and the chain that each one shows.

use std::fmt::Display;
use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Instant;

use ash::vk;
use vkfx_chain::Preset;
use vkfx_core::gpu::{self, Owned};
use vkfx_core::threads::lock;
use vkfx_core::{Error, PipelineBuilder, Settings};

use crate::device::{DEVICES, Device};
use crate::messages::{Failure, attempt, catch, give_up, say_once};
use crate::session::{SESSION, Session};
use crate::structures::{EditedChain, nodes, slice_of};
use crate::target::Target;

pub struct Swapchain {
    pub surface: vk::SurfaceKHR,
    pub target: Target,
    images: Vec<(vk::Image, Option<ImageObjects>)>,
    /// The chain that frames get, whose pipelines are built.
    pub shown: Option<Arc<Preset>>,
    /// The newest chain that has been tried.
    tried: Option<Arc<Preset>>,
    /// Builds the pipelines of `tried`.
    preparing: Option<JoinHandle<Result<(), Failure>>>,
    frames: u32,
    last_frame: Option<Instant>,
}

/// Made when the image is first presented, since a swapchain may give it no memory until it is acquired.
struct ImageObjects {
    view: Owned<vk::ImageView>,
    /// Signalled when the chain is done. Only acquiring the image again proves that presentation has
    /// finished with a semaphore, so each image has its own.
    done: Owned<vk::Semaphore>,
}

impl Swapchain {
    /// Brings [`shown`](Self::shown) up to date. Another thread builds a new chain's pipelines, while frames
    /// keep the chain before. With none before, the frame waits, so that no frame lacks the effects.
    pub fn update(&mut self, session: &'static Session, builder: impl Fn() -> PipelineBuilder) {
        let (latest, is_first) = (session.latest(), self.tried.is_none());
        let is_tried = self.tried.as_ref().is_some_and(|tried| Arc::ptr_eq(tried, &latest));
        if !is_tried && self.preparing.is_none() {
            self.tried = Some(latest.clone());
            let (target, builder) = (self.target, builder());
            let prepare = move || catch(|| target.prepare(&builder, session, &latest));
            let thread = thread::Builder::new().name("vkfx prepare".into()).spawn(prepare);
            self.preparing = thread.map_err(|why| self.refuse(why)).ok();
        }
        let must_wait = is_first && self.shown.is_none();
        if let Some(thread) = self.preparing.take_if(|thread| must_wait || thread.is_finished()) {
            match thread.join().expect("it catches panics") {
                Ok(()) => self.shown = self.tried.clone(),
                Err(why) => self.refuse(why),
            }
        }
    }

    /// Says why the newest chain is not shown.
    fn refuse(&self, why: impl Display) {
        if self.has_effects() {
            say_once(format_args!("the effects stay as they were: {why}"));
        } else {
            give_up(why);
        }
    }

    pub fn has_effects(&self) -> bool {
        self.shown.as_ref().is_some_and(|preset| preset.chain.enabled().next().is_some())
    }

    /// The settings for the next frame.
    pub fn next_settings(&mut self, session: &Session, preset: &Preset) -> Settings {
        let (now, settings) = (Instant::now(), self.target.settings(session, preset));
        let since = self.last_frame.replace(now).map(|last| (now - last).as_secs_f32());
        let frame = self.frames;
        self.frames = frame.wrapping_add(1);
        Settings {
            time: (now - session.started).as_secs_f64(),
            frame: Some(frame),
            frame_seconds: since.unwrap_or(settings.frame_seconds),
            ..settings
        }
    }

    /// An image, and the layer's view of it.
    ///
    /// # Safety
    /// The image has been acquired, and `device` wraps the swapchain's.
    pub unsafe fn image(
        &mut self,
        index: u32,
        device: &Arc<gpu::Device>,
    ) -> Result<(vk::Image, vk::ImageView), Error> {
        let (image, objects) = &mut self.images[index as usize];
        if let Some(objects) = objects {
            return Ok((*image, *objects.view));
        }
        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .level_count(1)
            .layer_count(1);
        let mut usage = vk::ImageViewUsageCreateInfo::default().usage(self.target.usage);
        let info = vk::ImageViewCreateInfo::default()
            .image(*image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(self.target.view_format)
            .subresource_range(whole)
            .push_next(&mut usage);
        // SAFETY: the view covers the image, in a format and with a usage that it was created for.
        let new = unsafe {
            ImageObjects {
                view: Owned::new(device, |raw, callbacks| raw.create_image_view(&info, callbacks))?,
                done: Owned::new(device, |raw, callbacks| {
                    raw.create_semaphore(&Default::default(), callbacks)
                })?,
            }
        };
        Ok((*image, *objects.insert(new).view))
    }

    /// The semaphore of an image that [`image`](Self::image) has returned.
    pub fn semaphore(&self, index: u32) -> Option<vk::Semaphore> {
        self.images[index as usize].1.as_ref().map(|objects| *objects.done)
    }
}

impl Drop for Swapchain {
    /// The thread uses the device, which the program may destroy next.
    fn drop(&mut self) {
        self.preparing.take().map(JoinHandle::join);
    }
}

pub unsafe extern "system" fn create(
    device: vk::Device,
    info: *const vk::SwapchainCreateInfoKHR,
    allocator: *const vk::AllocationCallbacks,
    swapchain: *mut vk::SwapchainKHR,
) -> vk::Result {
    // SAFETY: the arguments are valid for `vkCreateSwapchainKHR`, and the surface offers the added usage.
    unsafe {
        let Some(state) = DEVICES.get(device) else { return vk::Result::ERROR_UNKNOWN };
        let next = state.swapchains.fp().create_swapchain_khr;
        let session = state.enabled.and_then(|_| SESSION.as_ref());
        let targets =
            session.and_then(|it| attempt(|| Target::choices(&state, &*info, it.options)));
        let create = |info: &vk::SwapchainCreateInfoKHR| next(device, info, allocator, swapchain);
        let (mut info, mut refusal) = (*info, None);
        for target in targets.unwrap_or_default() {
            let Some(result) = attempt(|| Ok(with_additions(&info, &target, create)?)) else {
                break;
            };
            if result == vk::Result::SUCCESS {
                attempt(|| adopt(&state, *swapchain, &info, target));
                return result;
            }
            // Even a failed creation retires the old swapchain.
            (info.old_swapchain, refusal) = (vk::SwapchainKHR::null(), Some(result));
        }
        let result = create(&info);
        if let (Some(why), vk::Result::SUCCESS) = (refusal, result) {
            give_up(format_args!("the swapchain refuses the usage that effects need: {why}"));
        }
        result
    }
}

/// Calls `create` with the usage that the target needs added to `info`, and with its formats.
///
/// # Safety
/// `info` is valid.
unsafe fn with_additions(
    info: &vk::SwapchainCreateInfoKHR,
    target: &Target,
    create: impl FnOnce(&vk::SwapchainCreateInfoKHR) -> vk::Result,
) -> io::Result<vk::Result> {
    let info = info.image_usage(info.image_usage | target.usage);
    if target.view_format == info.image_format {
        return Ok(create(&info));
    }
    // SAFETY: as the caller promises.
    let mut chain = unsafe { EditedChain::new(info.p_next) };
    let list = chain.edit::<vk::ImageFormatListCreateInfo>()?;
    // SAFETY: likewise.
    let own = unsafe { slice_of(list.p_view_formats, list.view_format_count) };
    let mut formats = [own, &[info.image_format, target.view_format]].concat();
    formats.sort();
    formats.dedup();
    (list.p_view_formats, list.view_format_count) = (formats.as_ptr(), formats.len() as u32);
    let flags = info.flags | vk::SwapchainCreateFlagsKHR::MUTABLE_FORMAT;
    let info = info.flags(flags).image_format(target.image_format);
    Ok(create(&vk::SwapchainCreateInfoKHR { p_next: chain.first(), ..info }))
}

/// # Safety
/// The swapchain was just created from `info`, with the target's usage added.
unsafe fn adopt(
    device: &Device,
    raw: vk::SwapchainKHR,
    info: &vk::SwapchainCreateInfoKHR,
    target: Target,
) -> Result<(), Failure> {
    // SAFETY: as the caller promises.
    let images = unsafe { device.swapchains.get_swapchain_images(raw) }?;
    lock(&device.image_usages).extend(images.iter().map(|&image| (image, info.image_usage)));
    let swapchain = Swapchain {
        surface: info.surface,
        target,
        images: images.into_iter().map(|image| (image, None)).collect(),
        shown: None,
        tried: None,
        preparing: None,
        frames: 0,
        last_frame: None,
    };
    lock(&device.presenter).add(raw, swapchain);
    Ok(())
}

pub unsafe extern "system" fn destroy(
    device: vk::Device,
    swapchain: vk::SwapchainKHR,
    allocator: *const vk::AllocationCallbacks,
) {
    // SAFETY: the device is valid.
    let Some(state) = (unsafe { DEVICES.get(device) }) else { return };
    // The views must go before their images. The semaphores go after, when presentation is done with them.
    let semaphores = attempt(|| {
        let mut removed = lock(&state.presenter).remove(swapchain);
        let images = removed.iter_mut().flat_map(|removed| removed.images.drain(..));
        let without_view = |(image, objects): (_, Option<ImageObjects>)| {
            lock(&state.image_usages).remove(&image);
            objects.map(|objects| objects.done)
        };
        Ok(Vec::from_iter(images.map(without_view)))
    });
    // SAFETY: the arguments are valid for `vkDestroySwapchainKHR`, and the layer's frames have finished.
    unsafe { state.swapchains.destroy_swapchain(swapchain, allocator.as_ref()) };
    drop(semaphores);
}

/// A view inherits its image's usage. This keeps what the layer added out of the program's views, whose
/// format may not support it, and whose usage an imageless framebuffer must match.
pub unsafe extern "system" fn create_image_view(
    device: vk::Device,
    info: *const vk::ImageViewCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    view: *mut vk::ImageView,
) -> vk::Result {
    // SAFETY: the arguments are valid for `vkCreateImageView`.
    unsafe {
        let Some(state) = DEVICES.get(device) else { return vk::Result::ERROR_UNKNOWN };
        let mut info = *info;
        let names_usage = nodes(info.p_next)
            .any(|node| (*node).s_type == vk::StructureType::IMAGE_VIEW_USAGE_CREATE_INFO);
        let asked = lock(&state.image_usages).get(&info.image).copied().filter(|_| !names_usage);
        let usage = asked.map(|usage| vk::ImageViewUsageCreateInfo {
            p_next: info.p_next,
            usage,
            ..Default::default()
        });
        if let Some(usage) = &usage {
            info.p_next = std::ptr::from_ref(usage).cast();
        }
        (state.raw.fp_v1_0().create_image_view)(device, &info, allocator, view)
    }
}
