//! The Vulkan instance, with validation if it is asked for.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Mutex;

use ash::prelude::VkResult;
use ash::{ext, khr, vk};
use vkfx_core::Error;
use vkfx_core::threads::lock;

use crate::drivers;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
/// The first loader version that accepts `VK_EXT_layer_settings`. With an older loader the extension is
/// left out, and the layer still reads its settings from the `pNext` chain.
const LOADER_WITH_LAYER_SETTINGS: u32 = vk::make_api_version(0, 1, 3, 272);

type Messages = Mutex<Vec<String>>;

/// A Vulkan instance, which collects the messages of the validation layer.
pub struct Instance {
    pub(crate) raw: ash::Instance,
    /// A window's surface, which the instance destroys. Devices must be able to present to it.
    pub(crate) surface: Option<(khr::surface::Instance, vk::SurfaceKHR)>,
    /// Whether `VK_EXT_debug_utils` is enabled.
    pub(crate) debug_utils: bool,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    /// Boxed, because the layer holds its address.
    messages: Box<Messages>,
    loader: ash::Entry,
}

impl Instance {
    pub(crate) fn new(validate: bool) -> Result<Self, Error> {
        // SAFETY: there are no names.
        unsafe { Self::with_extensions(validate, &[]) }
    }

    /// An instance with these extensions too, such as those that a surface needs. A surface also gets its HDR
    /// colour spaces.
    ///
    /// # Safety
    /// `extensions` are C strings.
    pub unsafe fn with_extensions(
        validate: bool,
        extensions: &[*const c_char],
    ) -> Result<Self, Error> {
        // SAFETY: as the caller promises.
        let names = Vec::from_iter(extensions.iter().map(|&it| unsafe { CStr::from_ptr(it) }));
        drivers::on_own_thread(|| Self::create(validate, &names))
    }

    fn create(validate: bool, wanted: &[&CStr]) -> Result<Self, Error> {
        let loader = crate::loader::load()?;
        drivers::keep_loaded(&loader);
        let application =
            vk::ApplicationInfo::default().engine_name(c"vkfx").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let mut extensions = Vec::from_iter(wanted.iter().map(|name| name.as_ptr()));
        let mut layers = Vec::new();

        // SAFETY: it has no requirements.
        let offered = unsafe { loader.enumerate_instance_extension_properties(None) }?;
        if offers(&offered, khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
            info.flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }

        if wanted.contains(&khr::surface::NAME) && offers(&offered, ext::swapchain_colorspace::NAME)
        {
            extensions.push(ext::swapchain_colorspace::NAME.as_ptr());
        }

        let debug_utils = validate || offers(&offered, ext::debug_utils::NAME);
        extensions.extend(debug_utils.then_some(ext::debug_utils::NAME.as_ptr()));

        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut features =
            vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        // Without this setting, newer validation layers detect no hazards between dispatches.
        let enabled = vk::TRUE;
        let setting = [vk::LayerSettingEXT {
            value_count: 1,
            p_values: (&raw const enabled).cast(),
            ..vk::LayerSettingEXT::default()
                .layer_name(VALIDATION_LAYER)
                .setting_name(c"syncval_shader_accesses_heuristic")
                .ty(vk::LayerSettingTypeEXT::BOOL32)
        }];
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&setting);
        if validate {
            layers.push(VALIDATION_LAYER.as_ptr());
            extensions.push(ext::validation_features::NAME.as_ptr());
            info = info.push_next(&mut features);
            // SAFETY: it has no requirements.
            let offered =
                unsafe { loader.enumerate_instance_extension_properties(Some(VALIDATION_LAYER)) };
            if offers(&offered.map_err(explain)?, ext::layer_settings::NAME) {
                // SAFETY: it has no requirements.
                let version = unsafe { loader.try_enumerate_instance_version() }?;
                let known = version >= Some(LOADER_WITH_LAYER_SETTINGS);
                extensions.extend(known.then_some(ext::layer_settings::NAME.as_ptr()));
                info = info.push_next(&mut settings);
            }
        }

        let info = info.enabled_extension_names(&extensions).enabled_layer_names(&layers);
        // SAFETY: everything that `info` points to lives until the call returns.
        let raw = unsafe { loader.create_instance(&info, None) }.map_err(explain)?;
        let mut instance = Self {
            raw,
            surface: None,
            debug_utils,
            messenger: None,
            messages: Box::default(),
            loader,
        };
        if validate {
            instance.listen()?;
        }
        Ok(instance)
    }

    fn listen(&mut self) -> Result<(), Error> {
        use vk::{
            DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type,
        };
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION)
            .pfn_user_callback(Some(keep_message))
            .user_data((&raw const *self.messages).cast_mut().cast());
        let utils = ext::debug_utils::Instance::new(&self.loader, &self.raw);
        // SAFETY: the extension is enabled, and `messages` outlives the messenger.
        let messenger = unsafe { utils.create_debug_utils_messenger(&info, None) }?;
        self.messenger = Some((utils, messenger));
        Ok(())
    }

    /// Gives the instance the surface that `create` makes, and destroys that surface with it.
    ///
    /// # Safety
    /// `create` returns a new surface of the instance that it is given, and the instance has no other.
    pub unsafe fn create_surface(
        &mut self,
        create: impl FnOnce(&ash::Entry, &ash::Instance) -> VkResult<vk::SurfaceKHR>,
    ) -> Result<(), Error> {
        let surface = create(&self.loader, &self.raw)?;
        self.surface = Some((khr::surface::Instance::new(&self.loader, &self.raw), surface));
        Ok(())
    }

    /// Its surface, with the functions that query it.
    pub fn surface(&self) -> Option<&(khr::surface::Instance, vk::SurfaceKHR)> {
        self.surface.as_ref()
    }

    pub(crate) fn validates(&self) -> bool {
        self.messenger.is_some()
    }

    /// Fails with whatever validation has reported since the last call.
    pub fn check(&self) -> Result<(), Error> {
        let messages = std::mem::take(&mut *lock(&self.messages));
        if messages.is_empty() { Ok(()) } else { Err(Error::Validation(messages)) }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: its owner has destroyed the device first.
        unsafe {
            if let Some((surfaces, surface)) = &self.surface {
                surfaces.destroy_surface(*surface, None);
            }
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

fn explain(error: vk::Result) -> Error {
    match error {
        vk::Result::ERROR_LAYER_NOT_PRESENT => Error::NoValidationLayer,
        vk::Result::ERROR_INCOMPATIBLE_DRIVER => Error::NoDriver("no driver was found".into()),
        other => other.into(),
    }
}

pub(crate) fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

unsafe extern "system" fn keep_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that `listen` gave it.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    let text = text.unwrap_or_default().to_string_lossy().into_owned();
    lock(messages).push(text);
    vk::FALSE
}
