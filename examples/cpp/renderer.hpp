// A small Vulkan 1.1 renderer on volk, VMA and GLFW. Nothing here knows of vkfx: it stands for yours.
#pragma once

#include <volk.h>
#define VMA_STATIC_VULKAN_FUNCTIONS 0
#define VMA_DYNAMIC_VULKAN_FUNCTIONS 1
#include <GLFW/glfw3.h>
#include <vk_mem_alloc.h>

#include <vector>

constexpr uint32_t FRAMES_IN_FLIGHT = 2;

struct Texture {
    VkImage image;
    VkImageView view;
    VkFormat format;
    VkExtent2D extent;
    VkImageUsageFlags usage;
};

struct Frame {
    uint32_t slot;
    VkCommandBuffer commands;
    // The swapchain image. The submission's semaphores wait and signal at ALL_COMMANDS.
    const Texture *screen;
};

// The window has a fixed size. Any failure throws.
class Renderer {
  public:
    // `device_features` is chained to VkDeviceCreateInfo, and is a VkPhysicalDeviceFeatures2.
    Renderer(const std::vector<const char *> &device_extensions, const void *device_features);
    Renderer(const Renderer &) = delete;
    ~Renderer();

    bool is_open() const;
    // Waits for the slot's last frame, acquires an image, and leaves the scene in TRANSFER_DST_OPTIMAL.
    Frame begin();
    void submit_and_present(const Frame &frame);

    VkInstance instance{};
    VkPhysicalDevice physical_device{};
    VkDevice device{};
    uint32_t queue_family = 0;
    VmaAllocator allocator{};
    // HDR colour, whose alpha holds something other than coverage, as in most games.
    Texture scene{};
    std::vector<Texture> screens;

  private:
    void create_instance();
    void create_device(std::vector<const char *> extensions, const void *features);
    void create_swapchain();
    void create_scene();
    void create_frames();
    void create_view(Texture &texture) const;

    GLFWwindow *window{};
    VkSurfaceKHR surface{};
    VkQueue queue{};
    VkSwapchainKHR swapchain{};
    VmaAllocation scene_memory{}, lamps_memory{};
    VkBuffer lamps{};
    VkCommandPool pool{};
    VkCommandBuffer commands[FRAMES_IN_FLIGHT]{};
    VkFence finished[FRAMES_IN_FLIGHT]{};
    VkSemaphore acquired[FRAMES_IN_FLIGHT]{};
    std::vector<VkSemaphore> drawn;
    uint32_t next_slot = 0;
};
