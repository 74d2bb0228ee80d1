// A Vulkan driver that is another one, DRIVER, held to the least limits of Vulkan 1.3. It lies below
// the validation layer, which so reports whatever goes past them.
//
// With VKFX_UNFILTERED_FLOATS set, it also cannot filter 32-bit floats.

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

static PFN_vkGetPhysicalDeviceProperties2 real_properties;
static PFN_vkGetPhysicalDeviceFormatProperties2 real_format;

static void *symbol(const char *name) { return dlsym(dlopen(DRIVER, RTLD_NOW), name); }

static void hold(VkPhysicalDeviceLimits *l) {
    l->maxImageDimension2D = l->maxFramebufferWidth = l->maxFramebufferHeight = 4096;
    l->maxViewportDimensions[0] = l->maxViewportDimensions[1] = 4096;
    l->maxUniformBufferRange = l->maxComputeSharedMemorySize = 16384;
    l->maxStorageBufferRange = 1 << 27;
    l->maxPushConstantsSize = l->maxPerStageResources = 128;
    l->maxMemoryAllocationCount = 4096;
    l->maxSamplerAllocationCount = 4000;
    l->bufferImageGranularity = 131072;
    l->maxBoundDescriptorSets = l->maxColorAttachments = 4;
    l->maxFragmentCombinedOutputResources = 4;
    l->maxPerStageDescriptorSamplers = l->maxPerStageDescriptorSampledImages = 16;
    l->maxPerStageDescriptorStorageBuffers = l->maxPerStageDescriptorStorageImages = 4;
    l->maxPerStageDescriptorUniformBuffers = 12;
    l->maxDescriptorSetSamplers = l->maxDescriptorSetSampledImages = 96;
    l->maxDescriptorSetStorageBuffers = l->maxDescriptorSetStorageImages = 24;
    l->maxDescriptorSetUniformBuffers = 72;
    l->maxVertexOutputComponents = l->maxFragmentInputComponents = 64;
    l->maxComputeWorkGroupInvocations = 128;
    l->maxComputeWorkGroupSize[0] = l->maxComputeWorkGroupSize[1] = 128;
    l->maxComputeWorkGroupSize[2] = 64;
    for (int axis = 0; axis < 3; axis++) l->maxComputeWorkGroupCount[axis] = 65535;
    l->minUniformBufferOffsetAlignment = l->minStorageBufferOffsetAlignment = 256;
    l->minTexelBufferOffsetAlignment = l->nonCoherentAtomSize = 256;
    l->minTexelOffset = -8;
    l->maxTexelOffset = 7;
}

static void properties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *all) {
    real_properties(device, all);
    all->properties.apiVersion = VK_API_VERSION_1_3;
    hold(&all->properties.limits);
    for (VkBaseOutStructure *next = all->pNext; next; next = next->pNext) {
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES)
            ((VkPhysicalDeviceVulkan11Properties *)next)->maxMemoryAllocationSize = 1 << 30;
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES)
            ((VkPhysicalDeviceVulkan13Properties *)next)->maxBufferSize = 1 << 30;
    }
}

static void properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *out) {
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    properties2(device, &all);
    *out = all.properties;
}

static void format2(VkPhysicalDevice device, VkFormat format, VkFormatProperties2 *all) {
    real_format(device, format, all);
    if (format != VK_FORMAT_R32G32B32A32_SFLOAT || !getenv("VKFX_UNFILTERED_FLOATS")) return;
    const VkFormatFeatureFlags2 others = ~VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    all->formatProperties.optimalTilingFeatures &= others;
    for (VkBaseOutStructure *next = all->pNext; next; next = next->pNext) {
        if (next->sType == VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)
            ((VkFormatProperties3 *)next)->optimalTilingFeatures &= others;
    }
}

static void format(VkPhysicalDevice device, VkFormat format, VkFormatProperties *out) {
    VkFormatProperties2 all = {.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2};
    format2(device, format, &all);
    *out = all.formatProperties;
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    return ((VkResult(*)(uint32_t *))symbol(__func__))(version);
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
    return ((PFN_vkGetInstanceProcAddr)symbol(__func__))(instance, name);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    PFN_vkVoidFunction real = ((PFN_vkGetInstanceProcAddr)symbol(__func__))(instance, name);
    const char *prefix = "vkGetPhysicalDevice";
    if (!real || strncmp(name, prefix, strlen(prefix))) return real;
    const char *what = name + strlen(prefix);
    if (!strcmp(what, "Properties")) return (PFN_vkVoidFunction)properties;
    if (!strcmp(what, "FormatProperties")) return (PFN_vkVoidFunction)format;
    if (!strcmp(what, "Properties2") || !strcmp(what, "Properties2KHR")) {
        real_properties = (PFN_vkGetPhysicalDeviceProperties2)real;
        return (PFN_vkVoidFunction)properties2;
    }
    if (!strcmp(what, "FormatProperties2") || !strcmp(what, "FormatProperties2KHR")) {
        real_format = (PFN_vkGetPhysicalDeviceFormatProperties2)real;
        return (PFN_vkVoidFunction)format2;
    }
    return real;
}
