#include "renderer.hpp"

#include <algorithm>
#include <stdexcept>

#define VK(call) require((call) >= VK_SUCCESS, #call)

constexpr VkExtent2D SIZE = {320, 180};

static void require(bool met, const char *what) {
    if (!met) throw std::runtime_error(std::string("failed: ") + what);
}

// Calls one of Vulkan's functions that fill in a count and then an array.
template <class T, class Function, class... Handles>
static std::vector<T> enumerate(Function function, Handles... handles) {
    uint32_t count = 0;
    function(handles..., &count, nullptr);
    std::vector<T> items(count);
    function(handles..., &count, items.data());
    return items;
}

Renderer::Renderer(const std::vector<const char *> &device_extensions, const void *device_features) {
    create_instance();
    create_device(device_extensions, device_features);
    create_swapchain();
    create_scene();
    create_frames();
}

void Renderer::create_instance() {
    require(glfwInit(), "starting GLFW");
    VK(volkInitialize());
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    window = glfwCreateWindow(SIZE.width, SIZE.height, "vkfx in C++", nullptr, nullptr);
    require(window, "opening a window");

    VkApplicationInfo application{VK_STRUCTURE_TYPE_APPLICATION_INFO};
    application.apiVersion = VK_API_VERSION_1_1;
    VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    info.pApplicationInfo = &application;
    info.ppEnabledExtensionNames = glfwGetRequiredInstanceExtensions(&info.enabledExtensionCount);
    VK(vkCreateInstance(&info, nullptr, &instance));
    volkLoadInstance(instance);
    VK(glfwCreateWindowSurface(instance, window, nullptr, &surface));
}

void Renderer::create_device(std::vector<const char *> extensions, const void *features) {
    for (auto candidate : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
        auto families =
            enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, candidate);
        for (uint32_t family = 0; family < families.size() && !physical_device; family++) {
            VkQueueFlags missing =
                (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT) & ~families[family].queueFlags;
            if (!missing && glfwGetPhysicalDevicePresentationSupport(instance, candidate, family))
                physical_device = candidate, queue_family = family;
        }
    }
    require(physical_device, "finding a device");

    float priority = 1;
    VkDeviceQueueCreateInfo one_queue{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, queue_family, 1, &priority};
    extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, features, 0, 1, &one_queue};
    info.enabledExtensionCount = uint32_t(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    VK(vkCreateDevice(physical_device, &info, nullptr, &device));
    volkLoadDevice(device);
    vkGetDeviceQueue(device, queue_family, 0, &queue);

    VmaVulkanFunctions functions{vkGetInstanceProcAddr, vkGetDeviceProcAddr};
    VmaAllocatorCreateInfo vma{0, physical_device, device};
    vma.instance = instance;
    vma.vulkanApiVersion = VK_API_VERSION_1_1;
    vma.pVulkanFunctions = &functions;
    VK(vmaCreateAllocator(&vma, &allocator));
}

void Renderer::create_swapchain() {
    VkSurfaceCapabilitiesKHR limits;
    VK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical_device, surface, &limits));
    VkSwapchainCreateInfoKHR info{VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR};
    info.surface = surface;
    info.minImageCount = limits.minImageCount;
    info.imageFormat = VK_FORMAT_B8G8R8A8_SRGB;
    info.imageExtent = SIZE;
    info.imageArrayLayers = 1;
    info.imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    info.preTransform = limits.currentTransform;
    info.compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR;
    info.presentMode = VK_PRESENT_MODE_FIFO_KHR;
    auto formats =
        enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, physical_device, surface);
    auto is_ours = [&](VkSurfaceFormatKHR offered) { return offered.format == info.imageFormat; };
    require(std::any_of(formats.begin(), formats.end(), is_ours), "finding an sRGB format");
    VK(vkCreateSwapchainKHR(device, &info, nullptr, &swapchain));

    for (VkImage image : enumerate<VkImage>(vkGetSwapchainImagesKHR, device, swapchain)) {
        screens.push_back({image, {}, info.imageFormat, SIZE, info.imageUsage});
        create_view(screens.back());
    }
}

void Renderer::create_view(Texture &texture) const {
    VkImageViewCreateInfo info{VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, texture.image,
                               VK_IMAGE_VIEW_TYPE_2D, texture.format};
    info.subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    VK(vkCreateImageView(device, &info, nullptr, &texture.view));
}

// Three lamps on grey, far brighter than a display. A copy stands in for drawing them.
void Renderer::create_scene() {
    scene = {{}, {}, VK_FORMAT_R32G32B32A32_SFLOAT, SIZE,
             VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkImageCreateInfo image{VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, nullptr, 0, VK_IMAGE_TYPE_2D,
                            scene.format, {SIZE.width, SIZE.height, 1}, 1, 1, VK_SAMPLE_COUNT_1_BIT};
    image.usage = scene.usage;
    VmaAllocationCreateInfo memory{0, VMA_MEMORY_USAGE_AUTO};
    VK(vmaCreateImage(allocator, &image, &memory, &scene.image, &scene_memory, nullptr));
    create_view(scene);

    std::vector<float> pixels;
    for (int y = 0; y < int(SIZE.height); y++) {
        for (int x = 0; x < int(SIZE.width); x++) {
            for (int lamp = 0; lamp < 3; lamp++) {
                int dx = x - 80 * (lamp + 1), dy = y - 60 - 30 * lamp;
                pixels.push_back(dx * dx + dy * dy < 80 ? 40 : 0.125f);
            }
            pixels.push_back(x % 7 / 7.0f);
        }
    }
    VkBufferCreateInfo buffer{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0,
                              pixels.size() * sizeof(float), VK_BUFFER_USAGE_TRANSFER_SRC_BIT};
    memory.flags = VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT;
    VK(vmaCreateBuffer(allocator, &buffer, &memory, &lamps, &lamps_memory, nullptr));
    VK(vmaCopyMemoryToAllocation(allocator, pixels.data(), lamps_memory, 0, buffer.size));
}

void Renderer::create_frames() {
    VkCommandPoolCreateInfo resettable{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                       VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, queue_family};
    VK(vkCreateCommandPool(device, &resettable, nullptr, &pool));
    VkCommandBufferAllocateInfo buffers{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                        VK_COMMAND_BUFFER_LEVEL_PRIMARY, FRAMES_IN_FLIGHT};
    VK(vkAllocateCommandBuffers(device, &buffers, commands));
    VkFenceCreateInfo signalled{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT};
    VkSemaphoreCreateInfo binary{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    drawn.resize(screens.size());
    for (auto &fence : finished) VK(vkCreateFence(device, &signalled, nullptr, &fence));
    for (auto &semaphore : acquired) VK(vkCreateSemaphore(device, &binary, nullptr, &semaphore));
    for (auto &semaphore : drawn) VK(vkCreateSemaphore(device, &binary, nullptr, &semaphore));
}

bool Renderer::is_open() const {
    glfwPollEvents();
    return !glfwWindowShouldClose(window) && glfwGetKey(window, GLFW_KEY_ESCAPE) != GLFW_PRESS;
}

Frame Renderer::begin() {
    uint32_t slot = next_slot, index;
    next_slot = (slot + 1) % FRAMES_IN_FLIGHT;
    VK(vkWaitForFences(device, 1, &finished[slot], VK_TRUE, UINT64_MAX));
    VK(vkAcquireNextImageKHR(device, swapchain, UINT64_MAX, acquired[slot], VK_NULL_HANDLE, &index));
    VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VK(vkBeginCommandBuffer(commands[slot], &info));

    VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, nullptr,
                                 VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                                 VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                 VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, scene.image,
                                 {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands[slot], VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         0, 0, nullptr, 0, nullptr, 1, &barrier);
    VkBufferImageCopy whole{0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {SIZE.width, SIZE.height, 1}};
    vkCmdCopyBufferToImage(commands[slot], lamps, scene.image, barrier.newLayout, 1, &whole);
    return {slot, commands[slot], &screens[index]};
}

void Renderer::submit_and_present(const Frame &frame) {
    uint32_t index = uint32_t(frame.screen - screens.data());
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo submit{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 1, &acquired[frame.slot], &all,
                        1, &frame.commands, 1, &drawn[index]};
    VK(vkEndCommandBuffer(frame.commands));
    VK(vkResetFences(device, 1, &finished[frame.slot]));
    VK(vkQueueSubmit(queue, 1, &submit, finished[frame.slot]));
    VkPresentInfoKHR present{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &drawn[index], 1, &swapchain, &index};
    VK(vkQueuePresentKHR(queue, &present));
}

Renderer::~Renderer() {
    vkDeviceWaitIdle(device);
    for (auto semaphore : drawn) vkDestroySemaphore(device, semaphore, nullptr);
    for (auto semaphore : acquired) vkDestroySemaphore(device, semaphore, nullptr);
    for (auto fence : finished) vkDestroyFence(device, fence, nullptr);
    for (auto &screen : screens) vkDestroyImageView(device, screen.view, nullptr);
    vkDestroyCommandPool(device, pool, nullptr);
    vkDestroyImageView(device, scene.view, nullptr);
    vmaDestroyImage(allocator, scene.image, scene_memory);
    vmaDestroyBuffer(allocator, lamps, lamps_memory);
    vmaDestroyAllocator(allocator);
    vkDestroySwapchainKHR(device, swapchain, nullptr);
    vkDestroyDevice(device, nullptr);
    vkDestroySurfaceKHR(instance, surface, nullptr);
    vkDestroyInstance(instance, nullptr);
    glfwTerminate();
}
