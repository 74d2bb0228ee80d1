// A minimal headless Vulkan host. Nothing here knows of vkfx: it stands for your renderer.
// Any failure, and any message from validation, ends the program.
#ifndef HOST_H
#define HOST_H

#include <stdbool.h>
#include <vulkan/vulkan.h>

enum { FRAMES_IN_FLIGHT = 2 };

typedef struct Host {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t queue_family;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands[FRAMES_IN_FLIGHT];
    VkFence fences[FRAMES_IN_FLIGHT];
} Host;

// An image, with a mapped buffer through which its pixels come and go.
typedef struct Texture {
    VkImage image;
    VkImageView view;
    VkFormat format;
    VkExtent2D extent;
    VkImageUsageFlags usage;
    VkImageAspectFlags aspect;
    VkBuffer buffer;
    VkDeviceMemory image_memory, buffer_memory;
    void *pixels;
} Texture;

// Creates a Vulkan 1.3 device on the first GPU, with the features that vkfx requires and dynamic rendering.
Host host_create(bool validate);
void host_destroy(Host *host);

// Waits for the slot's last frame.
void host_wait(const Host *host, uint32_t slot);
VkCommandBuffer host_begin(const Host *host, uint32_t slot);
void host_submit(const Host *host, uint32_t slot);

Texture texture_create(const Host *host, VkFormat format, VkExtent2D extent, size_t pixel_size,
                       VkImageUsageFlags usage);
void texture_destroy(const Host *host, Texture *texture);

// Copies `pixels` to a new image, which it leaves in TRANSFER_DST_OPTIMAL.
void texture_upload(VkCommandBuffer commands, const Texture *texture);
// Copies an image in TRANSFER_SRC_OPTIMAL to `pixels`.
void texture_download(VkCommandBuffer commands, const Texture *texture);

#endif
