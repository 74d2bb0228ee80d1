// vkfx in a C++ renderer on Vulkan 1.1, with volk and VMA. docs/c-guide.md walks through this file.
// Escape closes the window.
#include "renderer.hpp"

#include <vkfx.h>

#include <cstdio>
#include <stdexcept>
#include <thread>

static VkfxError error;

static void check(VkfxResult result) {
    if (result != VKFX_SUCCESS) throw std::runtime_error(error.message);
}

static VkResult allocate(void *user, const VkfxMemoryRequest *request, VkfxAllocation *allocation) {
    VmaAllocationCreateInfo wanted{};
    wanted.flags = request->mapped ? VMA_ALLOCATION_CREATE_MAPPED_BIT : 0;
    wanted.requiredFlags = request->required_flags;
    wanted.preferredFlags = request->preferred_flags;
    VmaAllocation handle;
    VmaAllocationInfo got;
    VkResult result = vmaAllocateMemory(VmaAllocator(user), &request->requirements, &wanted, &handle, &got);
    if (result == VK_SUCCESS) *allocation = {got.deviceMemory, got.offset, got.pMappedData, handle};
    return result;
}

static void release(void *user, void *handle) {
    vmaFreeMemory(VmaAllocator(user), VmaAllocation(handle));
}

static VkfxEngine *create_engine(const Renderer &renderer, VkfxFeatures features) {
    VkfxDevice device{};
    device.get_instance_proc_addr = vkGetInstanceProcAddr;
    device.instance = renderer.instance;
    device.physical_device = renderer.physical_device;
    device.device = renderer.device;
    device.queue_family = renderer.queue_family;
    device.enabled = features;

    device.allocator = {renderer.allocator, allocate, release};
    device.jobs.spawn = [] (void *, VkfxJob *job) { std::thread(vkfx_job_run, job).detach(); };
    device.log.write = [] (void *, VkfxLogLevel, const char *message) { std::printf("vkfx: %s\n", message); };

    VkfxEngine *engine;
    check(vkfx_engine_create(&device, FRAMES_IN_FLIGHT, &engine, &error));
    return engine;
}

static VkfxImage lend(const Texture &texture, VkfxImageState before, VkfxImageState after) {
    VkfxImage image{};
    image.image = texture.image;
    image.view = texture.view;
    image.format = texture.format;
    image.extent = texture.extent;
    image.usage = texture.usage;
    image.before = before;
    image.after = after;
    image.alpha = VKFX_ALPHA_IGNORED;
    return image;
}

static void run() {
    VkfxFeatures features = vkfx_requirements().required;
    features.dynamicRendering = true;
    std::vector<const char *> extensions(16);
    size_t count;
    check(vkfx_device_extensions(VK_API_VERSION_1_1, &features, extensions.data(), extensions.size(),
                                 &count, &error));
    extensions.resize(count);

    VkPhysicalDeviceDynamicRenderingFeaturesKHR rendering{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES_KHR, nullptr, VK_TRUE};
    VkPhysicalDeviceSynchronization2FeaturesKHR synchronization{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES_KHR, &rendering, VK_TRUE};
    VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &synchronization};
    core.features.shaderStorageImageWriteWithoutFormat = VK_TRUE;

    Renderer renderer(extensions, &core);
    VkfxEngine *engine = create_engine(renderer, features);

    VkfxChain *chain;
    size_t bloom, vignette;
    check(vkfx_chain_create(&chain, &error));
    check(vkfx_chain_append(chain, "bloom", &bloom, &error));
    check(vkfx_chain_set(chain, bloom, "radius", "15%", &error));
    check(vkfx_chain_append(chain, "vignette", &vignette, &error));
    check(vkfx_chain_append(chain, "tonemap", nullptr, &error));

    VkfxImageState acquired = vkfx_state_discarded(vkfx_state_presented());
    VkfxImage color = lend(renderer.scene, vkfx_state_copied_to(), vkfx_state_copied_to());
    VkfxImage target = lend(renderer.screens[0], acquired, vkfx_state_presented());
    VkfxView view{};
    view.color = &color;
    view.target = &target;
    check(vkfx_engine_prepare(engine, chain, &view, &error));

    while (renderer.is_open()) {
        Frame frame = renderer.begin();
        view.time = glfwGetTime();
        target = lend(*frame.screen, acquired, vkfx_state_presented());
        check(vkfx_chain_set_enabled(chain, vignette, int(view.time) % 2 == 0, &error));

        check(vkfx_frame_begin(engine, frame.slot, &error));
        check(vkfx_frame_record(engine, frame.commands, chain, &view, &error));
        check(vkfx_frame_end(engine, &error));
        renderer.submit_and_present(frame);
    }

    vkDeviceWaitIdle(renderer.device);
    VkfxUsage usage;
    check(vkfx_engine_usage(engine, &usage, &error));
    std::printf("%zu KiB from VMA; waited for %zu pipelines\n", size_t(usage.bytes >> 10), usage.pipelines_waited_for);
    vkfx_chain_destroy(chain);
    vkfx_engine_destroy(engine);
}

int main() try {
    run();
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
