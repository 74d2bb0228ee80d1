//! Names for debuggers, seen as a layer sees them: between the engine and the driver.

use std::collections::HashMap;
use std::ffi::{CStr, c_char, c_void};
use std::mem::{take, transmute_copy};
use std::sync::{LazyLock, Mutex, OnceLock};

use vkfx::ash::vk::{self, Handle};
use vkfx::effects::Blur;
use vkfx::glam::uvec2;
use vkfx::param::Length;
use vkfx::{Features, Graph, HostDevice, Layout, Plan, Timing, ash};
use vkfx_testkit::model::patterns;

use super::rig::{Host, Memory};

/// Those that make one object from one description.
const CREATORS: [&CStr; 9] = [
    c"vkCreateBuffer",
    c"vkCreateDescriptorPool",
    c"vkCreateDescriptorSetLayout",
    c"vkCreateImage",
    c"vkCreateImageView",
    c"vkCreatePipelineLayout",
    c"vkCreateQueryPool",
    c"vkCreateSampler",
    c"vkCreateShaderModule",
];

#[derive(Default)]
struct Seen {
    created: Vec<u64>,
    names: HashMap<u64, (vk::ObjectType, String)>,
    /// Each as `name { … }`.
    labels: String,
}

static SEEN: LazyLock<Mutex<Seen>> = LazyLock::new(Mutex::default);
static DRIVER: OnceLock<vk::PFN_vkGetDeviceProcAddr> = OnceLock::new();

type Create =
    unsafe extern "system" fn(vk::Device, *const c_void, *const c_void, *mut u64) -> vk::Result;

/// # Safety
/// `F` is the function's type.
unsafe fn real<F>(device: vk::Device, name: &CStr) -> F {
    // SAFETY: as the caller promises.
    unsafe { transmute_copy(&DRIVER.get().unwrap()(device, name.as_ptr()).unwrap()) }
}

unsafe extern "system" fn create<const WHICH: usize>(
    device: vk::Device,
    info: *const c_void,
    allocator: *const c_void,
    object: *mut u64,
) -> vk::Result {
    // SAFETY: the arguments are passed on as they came.
    unsafe {
        let result = real::<Create>(device, CREATORS[WHICH])(device, info, allocator, object);
        SEEN.lock().unwrap().created.push(*object);
        result
    }
}

unsafe extern "system" fn set_name(
    device: vk::Device,
    info: *const vk::DebugUtilsObjectNameInfoEXT,
) -> vk::Result {
    // SAFETY: the description is valid, which validation goes on to check.
    unsafe {
        let name = (*info).object_name_as_c_str().unwrap().to_string_lossy().into();
        SEEN.lock().unwrap().names.insert((*info).object_handle, ((*info).object_type, name));
        let function = c"vkSetDebugUtilsObjectNameEXT";
        real::<vk::PFN_vkSetDebugUtilsObjectNameEXT>(device, function)(device, info)
    }
}

unsafe extern "system" fn begin_label(_: vk::CommandBuffer, label: *const vk::DebugUtilsLabelEXT) {
    // SAFETY: Vulkan requires a label with a name.
    let name = unsafe { (*label).label_name_as_c_str() }.unwrap().to_string_lossy();
    SEEN.lock().unwrap().labels += &format!("{name} {{");
}

unsafe extern "system" fn end_label(_: vk::CommandBuffer) {
    SEEN.lock().unwrap().labels += "}";
}

unsafe extern "system" fn look_up(
    device: vk::Device,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    let creators: [Create; CREATORS.len()] = [
        create::<0>,
        create::<1>,
        create::<2>,
        create::<3>,
        create::<4>,
        create::<5>,
        create::<6>,
        create::<7>,
        create::<8>,
    ];
    // SAFETY: the name is a C string, and each stand-in has the type of its function.
    unsafe {
        let wanted = CStr::from_ptr(name);
        let stand_in = match wanted.to_bytes() {
            b"vkSetDebugUtilsObjectNameEXT" => set_name as *const (),
            b"vkCmdBeginDebugUtilsLabelEXT" => begin_label as *const (),
            b"vkCmdEndDebugUtilsLabelEXT" => end_label as *const (),
            _ => match CREATORS.iter().position(|&creator| creator == wanted) {
                Some(which) => creators[which] as *const (),
                None => return DRIVER.get().unwrap()(device, name),
            },
        };
        transmute_copy(&stand_in)
    }
}

fn watch(host: &Host, debug_utils: bool, graph: &Graph) -> Seen {
    let lent = host.lend_device();
    let mut functions = lent.instance.fp_v1_0().clone();
    DRIVER.get_or_init(|| functions.get_device_proc_addr);
    functions.get_device_proc_addr = look_up;
    // SAFETY: the functions lead to the host's device.
    let device = &unsafe { ash::Device::load(&functions, lent.device.handle()) };
    let (handle, v1_1, v1_3) =
        (lent.instance.handle(), lent.instance.fp_v1_1(), lent.instance.fp_v1_3());
    let instance = &ash::Instance::from_parts_1_3(handle, functions, v1_1.clone(), v1_3.clone());
    let enabled = Features { debug_utils, ..lent.enabled };
    let mut engine = host.engine_on(&HostDevice { instance, device, enabled, ..lent }, 1).unwrap();
    engine.timing = Timing::Passes;
    host.run(&mut engine, graph).unwrap();
    take(&mut SEEN.lock().unwrap())
}

#[test]
fn every_pass_and_object_is_named_if_the_host_asks_and_else_none() {
    let (host, mut g) = (Host::new(Memory::GpuAllocator), Graph::default());
    let source = g.load(&patterns::traps(uvec2(40, 30), Layout::SRGB8, 1.0));
    let result = g.apply(Blur { sigma: Length::Pixels(0.7), ..Default::default() }, source);
    g.download(result, Layout::HALF);

    let silent = watch(&host, false, &g);
    assert!(silent.created.len() >= CREATORS.len());
    assert!(silent.names.is_empty() && silent.labels.is_empty());

    let Seen { created, names, labels } = watch(&host, true, &g);
    let passes: String = Plan::new(&g).unwrap().pass_names().map(|name| name + " {}").collect();
    assert_eq!(labels, format!("vkfx {{{passes}}}"));
    assert_eq!(created.len(), silent.created.len());
    assert!(created.iter().all(|object| names.contains_key(object)), "{names:#?}");
    for (kind, part) in [
        (vk::Image::TYPE, "vkfx 40x30 R16G16B16A16_SFLOAT"),
        (vk::ImageView::TYPE, "vkfx 40x30 R8G8B8A8_UNORM"),
        (vk::Pipeline::TYPE, "(decode-srgb) >"),
        (vk::DescriptorSet::TYPE, "vkfx descriptor set"),
        (vk::QueryPool::TYPE, "vkfx query pool"),
    ] {
        let found = names.values().any(|(its, name)| *its == kind && name.contains(part));
        assert!(found, "{part} is not among {names:#?}");
    }
}
