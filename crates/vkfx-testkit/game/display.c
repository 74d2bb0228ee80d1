// A Vulkan layer that stands in for a window system, below all other layers. Its swapchains are plain images
// in any format, on any driver. It counts what reaches it, and takes these options from the game:
//
//   device_minor=N   The device has only Vulkan 1.N.
//   storage=0        The surface offers no storage usage.
//   also_format=N    The surface offers this format beside the game's.
//   formatless=0     The device lacks shaderStorageImageWriteWithoutFormat.
//   fail=FUNCTION    The function fails when a layer calls it.
//   fail=storage     A swapchain refuses the storage usage that the surface offers.
//   fail=images      A swapchain tells layers that it has no images, which none expects.

#define _GNU_SOURCE
#include <unistd.h>
#include <vulkan/vk_layer.h>

#include "game.h"

static PFN_vkGetInstanceProcAddr next_for_instance;
static PFN_vkGetDeviceProcAddr next_for_device;
static VkDevice any_device;

// Every device is on the same driver, so they have the same functions.
#define NEXT(name) \
    ({ static PFN_vk##name found; found ?: (found = (PFN_vk##name)next_for_device(any_device, "vk" #name)); })

// An instance's functions must be looked up during its creation.
#define INSTANCE_FUNCTIONS(X) \
    X(CreateDevice) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceFeatures) \
    X(GetPhysicalDeviceQueueFamilyProperties)
#define DECLARE(name) static PFN_vk##name next_##name;
INSTANCE_FUNCTIONS(DECLARE)

static bool fails(const char *function) { return is_in_layers && !strcmp(text_option("fail"), function); }

static const void *find(const void *chain, VkStructureType type) {
    const VkBaseInStructure *node = chain;
    while (node && node->sType != type) node = node->pNext;
    return node;
}

// Instances and devices

static VkResult CreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *own, VkInstance *out) {
    VkLayerInstanceCreateInfo *link = (void *)info;
    do link = (void *)find(link->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    while (link->function != VK_LAYER_LINK_INFO);
    next_for_instance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateInstance)next_for_instance(NULL, "vkCreateInstance"))(info, own, out);
    if (result) return result;
#define LOAD(name) next_##name = (PFN_vk##name)next_for_instance(*out, "vk" #name);
    INSTANCE_FUNCTIONS(LOAD)
    return VK_SUCCESS;
}

static VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *own, VkDevice *out) {
    VkLayerDeviceCreateInfo *link = (void *)info;
    do link = (void *)find(link->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    while (link->function != VK_LAYER_LINK_INFO);
    next_for_device = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    bool has_more = find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES);
    if (has_more && !strcmp(text_option("fail"), "vkCreateDevice")) return VK_ERROR_FEATURE_NOT_PRESENT;
    VkDeviceCreateInfo with_one_queue = *info;
    with_one_queue.queueCreateInfoCount = 1;
    VkResult result = next_CreateDevice(physical, &with_one_queue, own, out);
    if (!result) any_device = *out;
    return result;
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out) {
    next_GetPhysicalDeviceProperties(physical, out);
    out->apiVersion = VK_MAKE_API_VERSION(0, 1, option("device_minor", VK_API_VERSION_MINOR(out->apiVersion)), 0);
}

static void GetPhysicalDeviceFeatures(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *out) {
    next_GetPhysicalDeviceFeatures(physical, out);
    out->shaderStorageImageWriteWithoutFormat &= option("formatless", 1);
}

// Queues. Those of the other families are aliases of the driver's first queue.

static struct Alias { void *for_the_loader; VkQueue real; } aliases[16];
static size_t alias_count;

static VkQueue real(VkQueue queue) {
    for (size_t i = 0; i < alias_count; i++)
        if (queue == (VkQueue)&aliases[i]) return aliases[i].real;
    return queue;
}

static void GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physical, uint32_t *count,
                                                   VkQueueFamilyProperties *out) {
    *count = FAMILIES;
    if (!out) return;
    next_GetPhysicalDeviceQueueFamilyProperties(physical, &(uint32_t){1}, out);
    out[COMPUTE_FAMILY] = out[TRANSFER_FAMILY] = out[GENERAL_FAMILY];
    out[COMPUTE_FAMILY].queueFlags = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
    out[TRANSFER_FAMILY].queueFlags = VK_QUEUE_TRANSFER_BIT;
}

static void GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *out) {
    NEXT(GetDeviceQueue)(device, GENERAL_FAMILY, index, out);
    if (family == GENERAL_FAMILY) return;
    aliases[alias_count] = (struct Alias){*(void **)device, *out};
    *out = (VkQueue)&aliases[alias_count++];
}

static VkResult CreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                  const VkAllocationCallbacks *own, VkCommandPool *out) {
    if (fails("vkCreateCommandPool")) return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkCommandPoolCreateInfo general = *info;
    general.queueFamilyIndex = GENERAL_FAMILY;
    return NEXT(CreateCommandPool)(device, &general, own, out);
}

static VkResult QueueWaitIdle(VkQueue queue) { return NEXT(QueueWaitIdle)(real(queue)); }

// Counting

// The count for a command buffer.
static int *passes_in(VkCommandBuffer commands) {
    static struct { VkCommandBuffer commands; int passes; } known[4096];
    size_t i = 0;
    while (known[i].commands && known[i].commands != commands)
        if (++i == COUNT(known)) abort();
    known[i].commands = commands;
    return &known[i].passes;
}

static VkResult BeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info) {
    *passes_in(commands) = 0;
    return NEXT(BeginCommandBuffer)(commands, info);
}

static void CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    ++*passes_in(commands);
    NEXT(CmdDispatch)(commands, x, y, z);
}

static void CmdDraw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances, uint32_t vertex, uint32_t instance) {
    ++*passes_in(commands);
    NEXT(CmdDraw)(commands, vertices, instances, vertex, instance);
}

static void CmdCopyImage(VkCommandBuffer commands, VkImage from, VkImageLayout from_layout, VkImage to,
                         VkImageLayout to_layout, uint32_t count, const VkImageCopy *regions) {
    ++*passes_in(commands);
    NEXT(CmdCopyImage)(commands, from, from_layout, to, to_layout, count, regions);
}

static VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    if (fails("vkQueueSubmit")) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (uint32_t i = 0; is_in_layers && i < count; i++)
        for (uint32_t j = 0; j < submits[i].commandBufferCount; j++)
            counts.passes += *passes_in(submits[i].pCommandBuffers[j]);
    return NEXT(QueueSubmit)(real(queue), count, submits, fence);
}

static VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *own,
                               VkDeviceMemory *out) {
    VkResult result = fails("vkAllocateMemory") ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                                : NEXT(AllocateMemory)(device, info, own, out);
    counts.allocations += !result;
    return result;
}

static void FreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *own) {
    counts.allocations -= memory != VK_NULL_HANDLE;
    NEXT(FreeMemory)(device, memory, own);
}

static VkResult CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                       const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *own,
                                       VkPipeline *out) {
    memset(out, 0, count * sizeof *out);
    if (fails("vkCreateComputePipelines")) return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (gettid() == getpid()) counts.stalls++;
    return NEXT(CreateComputePipelines)(device, cache, count, infos, own, out);
}

#define FALLIBLE(type) \
    static VkResult Create##type(VkDevice device, const Vk##type##CreateInfo *info, \
                                 const VkAllocationCallbacks *own, Vk##type *out) { \
        return fails("vkCreate" #type) ? VK_ERROR_OUT_OF_HOST_MEMORY : NEXT(Create##type)(device, info, own, out); \
    }
FALLIBLE(Fence) FALLIBLE(Semaphore) FALLIBLE(ImageView) FALLIBLE(DescriptorPool)

// Surfaces

static VkResult CreateHeadlessSurfaceEXT(VkInstance instance, const VkHeadlessSurfaceCreateInfoEXT *info,
                                         const VkAllocationCallbacks *own, VkSurfaceKHR *out) {
    *out = malloc(1);
    return VK_SUCCESS;
}

static void DestroySurfaceKHR(VkInstance instance, VkSurfaceKHR surface, const VkAllocationCallbacks *own) {
    free(surface);
}

static VkResult GetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice physical, uint32_t family, VkSurfaceKHR surface,
                                                   VkBool32 *out) {
    *out = VK_TRUE;
    return VK_SUCCESS;
}

static VkResult GetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                        VkSurfaceCapabilitiesKHR *out) {
    *out = (VkSurfaceCapabilitiesKHR){
        .minImageCount = IMAGES,
        .maxImageCount = IMAGES,
        .currentExtent = {UINT32_MAX, UINT32_MAX},
        .minImageExtent = {1, 1},
        .maxImageExtent = {4096, 4096},
        .maxImageArrayLayers = 1,
        .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .supportedCompositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .supportedUsageFlags = TRANSFERS | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                               (option("storage", 1) ? VK_IMAGE_USAGE_STORAGE_BIT : 0),
    };
    return VK_SUCCESS;
}

static VkResult GetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice physical, VkSurfaceKHR surface, uint32_t *count,
                                                   VkSurfaceFormatKHR *out) {
    int formats[] = {option("format", 0), option("also_format", 0)};
    uint32_t offered = formats[1] ? 2 : 1;
    if (!out || *count > offered) *count = offered;
    for (uint32_t i = 0; out && i < *count; i++) out[i] = (VkSurfaceFormatKHR){formats[i], option("space", 0)};
    return VK_SUCCESS;
}

static VkResult GetPhysicalDeviceSurfacePresentModesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                        uint32_t *count, VkPresentModeKHR *out) {
    *count = 1;
    if (out) *out = VK_PRESENT_MODE_FIFO_KHR;
    return VK_SUCCESS;
}

// Swapchains

struct VkSwapchainKHR_T {
    VkImage images[IMAGES];
    VkDeviceMemory memory[IMAGES];
    VkQueue queue;
    uint32_t acquired;
};

static VkResult CreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                   const VkAllocationCallbacks *own, VkSwapchainKHR *out) {
    if (fails("vkCreateSwapchainKHR") && info->imageUsage != swapchain_usage()) return VK_ERROR_INITIALIZATION_FAILED;
    if (fails("storage") && info->imageUsage & VK_IMAGE_USAGE_STORAGE_BIT) return VK_ERROR_INITIALIZATION_FAILED;
    bool is_mutable = info->flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR;
    VkImageCreateInfo image = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .pNext = find(info->pNext, VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO),
        .flags = is_mutable ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT : 0,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = info->imageFormat,
        .extent = {info->imageExtent.width, info->imageExtent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = 1,
        .usage = info->imageUsage,
    };
    VkSwapchainKHR swapchain = *out = calloc(1, sizeof **out);
    NEXT(GetDeviceQueue)(device, GENERAL_FAMILY, 0, &swapchain->queue);
    for (int i = 0; i < IMAGES; i++) {
        if (NEXT(CreateImage)(device, &image, NULL, &swapchain->images[i])) abort();
        VkMemoryRequirements needs;
        NEXT(GetImageMemoryRequirements)(device, swapchain->images[i], &needs);
        VkMemoryAllocateInfo memory = allocation(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
        if (NEXT(AllocateMemory)(device, &memory, NULL, &swapchain->memory[i])) abort();
        NEXT(BindImageMemory)(device, swapchain->images[i], swapchain->memory[i], 0);
    }
    return VK_SUCCESS;
}

static void DestroySwapchainKHR(VkDevice device, VkSwapchainKHR swapchain, const VkAllocationCallbacks *own) {
    if (!swapchain) return;
    NEXT(QueueWaitIdle)(swapchain->queue);
    for (int i = 0; i < IMAGES; i++) {
        NEXT(DestroyImage)(device, swapchain->images[i], NULL);
        NEXT(FreeMemory)(device, swapchain->memory[i], NULL);
    }
    free(swapchain);
}

static VkResult GetSwapchainImagesKHR(VkDevice device, VkSwapchainKHR swapchain, uint32_t *count, VkImage *out) {
    *count = fails("images") ? 0 : IMAGES;
    if (out) memcpy(out, swapchain->images, *count * sizeof *out);
    return VK_SUCCESS;
}

static VkResult AcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                                    VkSemaphore semaphore, VkFence fence, uint32_t *index) {
    *index = swapchain->acquired++ % IMAGES;
    VkSubmitInfo signal = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = 1, .pSignalSemaphores = &semaphore};
    return NEXT(QueueSubmit)(swapchain->queue, 1, &signal, fence);
}

static VkResult QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
    counts.partial_presents += find(info->pNext, VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR) != NULL;
    VkPipelineStageFlags stages[info->waitSemaphoreCount];
    for (size_t i = 0; i < COUNT(stages); i++) stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo wait = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .waitSemaphoreCount = info->waitSemaphoreCount,
                         .pWaitSemaphores = info->pWaitSemaphores, .pWaitDstStageMask = stages};
    return NEXT(QueueSubmit)(real(queue), 1, &wait, VK_NULL_HANDLE);
}

// The loader's way in

#define OWN(function) if (!strcmp(name, "vk" #function)) return (PFN_vkVoidFunction)function;

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name) {
    OWN(GetDeviceProcAddr) OWN(GetDeviceQueue) OWN(CreateCommandPool) OWN(QueueWaitIdle) OWN(QueueSubmit)
    OWN(BeginCommandBuffer) OWN(CmdDispatch) OWN(CmdDraw) OWN(CmdCopyImage)
    OWN(AllocateMemory) OWN(FreeMemory) OWN(CreateComputePipelines)
    OWN(CreateFence) OWN(CreateSemaphore) OWN(CreateImageView) OWN(CreateDescriptorPool)
    OWN(CreateSwapchainKHR) OWN(DestroySwapchainKHR) OWN(GetSwapchainImagesKHR)
    OWN(AcquireNextImageKHR) OWN(QueuePresentKHR)
    return next_for_device(device, name);
}

static PFN_vkVoidFunction GetInstanceProcAddr(VkInstance instance, const char *name) {
    OWN(GetInstanceProcAddr) OWN(CreateInstance) INSTANCE_FUNCTIONS(OWN)
    OWN(CreateHeadlessSurfaceEXT) OWN(DestroySurfaceKHR)
    OWN(GetPhysicalDeviceSurfaceSupportKHR) OWN(GetPhysicalDeviceSurfaceCapabilitiesKHR)
    OWN(GetPhysicalDeviceSurfaceFormatsKHR) OWN(GetPhysicalDeviceSurfacePresentModesKHR)
    return next_for_instance(instance, name);
}

VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *interface) {
    interface->pfnGetInstanceProcAddr = GetInstanceProcAddr;
    interface->pfnGetDeviceProcAddr = GetDeviceProcAddr;
    return VK_SUCCESS;
}
