#include "host.h"

#include <stdio.h>
#include <stdlib.h>

#define VK(call) require((call) >= VK_SUCCESS, #call)

static void require(bool met, const char *what) {
    if (met) return;
    fprintf(stderr, "failed: %s\n", what);
    exit(EXIT_FAILURE);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT type,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user) {
    (void)severity, (void)type, (void)user;
    fprintf(stderr, "%s\n", data->pMessage);
    _Exit(EXIT_FAILURE);  // exit() would tear the layer down while it is calling us
}

static void create_instance(Host *host, bool validate) {
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    VkValidationFeatureEnableEXT check =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT checks = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                      .enabledValidationFeatureCount = 1,
                                      .pEnabledValidationFeatures = &check};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pNext = validate ? &checks : NULL,
                                     .pApplicationInfo = &application,
                                     .enabledLayerCount = validate ? 1 : 0,
                                     .ppEnabledLayerNames = &layer,
                                     .enabledExtensionCount = validate ? 2 : 0,
                                     .ppEnabledExtensionNames = extensions};
    VK(vkCreateInstance(&instance, NULL, &host->instance));
    if (!validate) return;

    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message};
    PFN_vkCreateDebugUtilsMessengerEXT create = (PFN_vkCreateDebugUtilsMessengerEXT)
        vkGetInstanceProcAddr(host->instance, "vkCreateDebugUtilsMessengerEXT");
    VK(create(host->instance, &messenger, NULL, &host->messenger));
}

static void create_device(Host *host) {
    uint32_t count = 1;
    VK(vkEnumeratePhysicalDevices(host->instance, &count, &host->physical_device));
    require(count > 0, "finding a device");

    VkQueueFamilyProperties families[16];
    count = sizeof families / sizeof *families;
    vkGetPhysicalDeviceQueueFamilyProperties(host->physical_device, &count, families);
    while (!(families[host->queue_family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        require(++host->queue_family < count, "finding a compute queue");

    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = host->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkPhysicalDeviceFeatures features = {.shaderStorageImageWriteWithoutFormat = VK_TRUE};
    VkPhysicalDeviceVulkan13Features features_13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .synchronization2 = VK_TRUE,
        .dynamicRendering = VK_TRUE};
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .pNext = &features_13,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue,
                                 .pEnabledFeatures = &features};
    VK(vkCreateDevice(host->physical_device, &device, NULL, &host->device));
    vkGetDeviceQueue(host->device, host->queue_family, 0, &host->queue);
}

Host host_create(bool validate) {
    Host host = {0};
    create_instance(&host, validate);
    create_device(&host);

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = host.queue_family};
    VK(vkCreateCommandPool(host.device, &pool, NULL, &host.pool));
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = host.pool,
                                            .commandBufferCount = FRAMES_IN_FLIGHT};
    VK(vkAllocateCommandBuffers(host.device, &commands, host.commands));
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                               .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    for (int slot = 0; slot < FRAMES_IN_FLIGHT; slot++)
        VK(vkCreateFence(host.device, &fence, NULL, &host.fences[slot]));
    return host;
}

void host_destroy(Host *host) {
    for (int slot = 0; slot < FRAMES_IN_FLIGHT; slot++)
        vkDestroyFence(host->device, host->fences[slot], NULL);
    vkDestroyCommandPool(host->device, host->pool, NULL);
    vkDestroyDevice(host->device, NULL);
    if (host->messenger) {
        PFN_vkDestroyDebugUtilsMessengerEXT destroy = (PFN_vkDestroyDebugUtilsMessengerEXT)
            vkGetInstanceProcAddr(host->instance, "vkDestroyDebugUtilsMessengerEXT");
        destroy(host->instance, host->messenger, NULL);
    }
    vkDestroyInstance(host->instance, NULL);
}

void host_wait(const Host *host, uint32_t slot) {
    VK(vkWaitForFences(host->device, 1, &host->fences[slot], VK_TRUE, UINT64_MAX));
}

VkCommandBuffer host_begin(const Host *host, uint32_t slot) {
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VK(vkResetCommandBuffer(host->commands[slot], 0));
    VK(vkBeginCommandBuffer(host->commands[slot], &begin));
    return host->commands[slot];
}

void host_submit(const Host *host, uint32_t slot) {
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &host->commands[slot]};
    VK(vkEndCommandBuffer(host->commands[slot]));
    VK(vkResetFences(host->device, 1, &host->fences[slot]));
    VK(vkQueueSubmit(host->queue, 1, &submit, host->fences[slot]));
}

static VkDeviceMemory allocate(const Host *host, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(host->physical_device, &offered);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           (flags & ~offered.memoryTypes[type].propertyFlags))
        require(++type < offered.memoryTypeCount, "finding a memory type");

    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size,
                                 .memoryTypeIndex = type};
    VkDeviceMemory memory;
    VK(vkAllocateMemory(host->device, &info, NULL, &memory));
    return memory;
}

Texture texture_create(const Host *host, VkFormat format, VkExtent2D extent, size_t pixel_size,
                       VkImageUsageFlags usage) {
    bool depth = format == VK_FORMAT_D32_SFLOAT;
    Texture t = {.format = format, .extent = extent, .usage = usage,
                 .aspect = depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT};
    VkMemoryRequirements needs;

    VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {extent.width, extent.height, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = usage};
    VK(vkCreateImage(host->device, &image, NULL, &t.image));
    vkGetImageMemoryRequirements(host->device, t.image, &needs);
    t.image_memory = allocate(host, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VK(vkBindImageMemory(host->device, t.image, t.image_memory, 0));
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = t.image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = {t.aspect, 0, 1, 0, 1}};
    VK(vkCreateImageView(host->device, &view, NULL, &t.view));

    VkBufferCreateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = pixel_size * extent.width * extent.height,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VK(vkCreateBuffer(host->device, &buffer, NULL, &t.buffer));
    vkGetBufferMemoryRequirements(host->device, t.buffer, &needs);
    t.buffer_memory = allocate(
        host, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK(vkBindBufferMemory(host->device, t.buffer, t.buffer_memory, 0));
    VK(vkMapMemory(host->device, t.buffer_memory, 0, VK_WHOLE_SIZE, 0, &t.pixels));
    return t;
}

void texture_destroy(const Host *host, Texture *t) {
    vkDestroyImageView(host->device, t->view, NULL);
    vkDestroyImage(host->device, t->image, NULL);
    vkDestroyBuffer(host->device, t->buffer, NULL);
    vkFreeMemory(host->device, t->image_memory, NULL);
    vkFreeMemory(host->device, t->buffer_memory, NULL);
}

static VkBufferImageCopy whole(const Texture *t) {
    return (VkBufferImageCopy){.imageSubresource = {t->aspect, 0, 0, 1},
                               .imageExtent = {t->extent.width, t->extent.height, 1}};
}

void texture_upload(VkCommandBuffer commands, const Texture *t) {
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                    .image = t->image,
                                    .subresourceRange = {t->aspect, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    VkBufferImageCopy copy = whole(t);
    vkCmdCopyBufferToImage(commands, t->buffer, t->image, barrier.newLayout, 1, &copy);
}

void texture_download(VkCommandBuffer commands, const Texture *t) {
    // An upload may still be reading the buffer.
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         0, 0, NULL, 0, NULL, 0, NULL);
    VkBufferImageCopy copy = whole(t);
    vkCmdCopyImageToBuffer(commands, t->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, t->buffer, 1,
                           &copy);
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}
