// A Vulkan program that knows nothing of vkfx. It presents the texels in the file `frame` again and again,
// on the display of display.c. It then writes what each window showed to `shown-N`, and prints its figures.
//
//   width=N height=N format=N space=N   The swapchain, with Vulkan's numbers.
//   frames=N         How many frames it presents.
//   minor=N          It uses Vulkan 1.N.
//   devices=N        How many devices it has.
//   windows=N        How many windows each device has. One call presents them all.
//   present_family=N The family of the queue that presents.
//   resize=N         It recreates its swapchains after every N frames.
//   transfers=0      It draws to its swapchains and samples them, with no transfer usage. This needs Vulkan 1.2.
//   regions=1        It tells the display which part of each frame has changed.
//   poll=1           It spins while it waits for the GPU, so that its thread never sleeps.
//   save=1           It renames next.toml to look.toml, and goes on until layers submit other passes.

#include <malloc.h>
#include <time.h>
#include <unistd.h>

#include "game.h"

enum { MOST = 2 };

typedef struct {
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    VkImage images[IMAGES];
    // A game that copies to the images has these, and one that draws has a painter, with views of its own.
    VkImageView views[IMAGES];
    Painter *painter;
} Window;

// What one frame in flight needs.
typedef struct {
    VkCommandBuffer commands;
    VkFence finished;
    VkSemaphore acquired[MOST], drawn;
    VkQueryPool timestamps;
} Slot;

typedef struct {
    VkDevice device;
    VkQueue queue, present_queue;
    VkCommandPool pool;
    VkBuffer buffer;
    VkDeviceMemory memory;
    // The frame, and then room for what each window showed.
    char *mapped;
    Window windows[MOST];
    Slot slots[IMAGES];
} Renderer;

bool is_in_layers;
struct Counts counts;

static char **arguments;
static VkInstance instance;
static VkPhysicalDevice physical;
static VkPhysicalDeviceMemoryProperties memory_types;
static uint32_t window_count;
static VkExtent2D extent;
static char *texels;
static size_t frame_bytes;

const char *text_option(const char *name) {
    const char *value = "";
    size_t length = strlen(name);
    for (char **word = arguments; *word; word++)
        if (!strncmp(*word, name, length) && (*word)[length] == '=') value = *word + length + 1;
    return value;
}

int option(const char *name, int otherwise) {
    const char *text = text_option(name);
    return *text ? atoi(text) : otherwise;
}

VkMemoryAllocateInfo allocation(VkMemoryRequirements needs, VkMemoryPropertyFlags properties) {
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || ~memory_types.memoryTypes[type].propertyFlags & properties) type++;
    return (VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
}

static void read_frame(void) {
    FILE *file = fopen("frame", "rb");
    fseek(file, 0, SEEK_END);
    texels = malloc(frame_bytes = ftell(file));
    rewind(file);
    if (!fread(texels, frame_bytes, 1, file)) abort();
    fclose(file);
}

static void create_instance(void) {
    const char *layer = "VK_LAYER_VKFX_test_display";
    const char *extensions[] = {"VK_KHR_surface", "VK_EXT_headless_surface", "VK_EXT_swapchain_colorspace"};
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_MAKE_API_VERSION(0, 1, option("minor", 3), 0)};
    // Saying nothing asks for Vulkan 1.0.
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = option("minor", 3) ? &application : NULL,
                                 .enabledLayerCount = 1, .ppEnabledLayerNames = &layer,
                                 .enabledExtensionCount = COUNT(extensions), .ppEnabledExtensionNames = extensions};
    CHECK(vkCreateInstance(&info, NULL, &instance));
    if (vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical) < 0) abort();
    vkGetPhysicalDeviceMemoryProperties(physical, &memory_types);
    VkQueueFamilyProperties families[FAMILIES];
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &(uint32_t){0}, NULL);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &(uint32_t){FAMILIES}, families);
}

static void create_device(Renderer *r) {
    // These are constant, so that a layer that writes to them crashes.
    static const VkPhysicalDeviceVulkan13Features of_1_3 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    static const VkPhysicalDeviceFeatures2 with_1_3 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, (void *)&of_1_3};
    static const VkPhysicalDeviceFeatures of_1_0 = {.robustBufferAccess = VK_FALSE};
    static const float priority = 1;

    uint32_t present_family = option("present_family", GENERAL_FAMILY);
    VkDeviceQueueCreateInfo queues[] = {
        {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, GENERAL_FAMILY, 1, &priority},
        {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, present_family, 1, &priority},
    };
    const char *extensions[] = {"VK_KHR_swapchain", "VK_KHR_incremental_present"};
    bool has_1_3 = option("minor", 3) >= 3;
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, has_1_3 ? &with_1_3 : NULL,
                               .queueCreateInfoCount = present_family == GENERAL_FAMILY ? 1 : 2,
                               .pQueueCreateInfos = queues,
                               .enabledExtensionCount = 1 + option("regions", 0), .ppEnabledExtensionNames = extensions,
                               .pEnabledFeatures = has_1_3 ? NULL : &of_1_0};
    CHECK(vkCreateDevice(physical, &info, NULL, &r->device));
    vkGetDeviceQueue(r->device, GENERAL_FAMILY, 0, &r->queue);
    vkGetDeviceQueue(r->device, present_family, 0, &r->present_queue);
}

static void create_buffer(Renderer *r) {
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = frame_bytes * (1 + window_count),
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    CHECK(vkCreateBuffer(r->device, &info, NULL, &r->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(r->device, r->buffer, &needs);
    VkMemoryAllocateInfo memory = allocation(needs, VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkAllocateMemory(r->device, &memory, NULL, &r->memory));
    CHECK(vkBindBufferMemory(r->device, r->buffer, r->memory, 0));
    CHECK(vkMapMemory(r->device, r->memory, 0, VK_WHOLE_SIZE, 0, (void **)&r->mapped));
    memcpy(r->mapped, texels, frame_bytes);
}

static void create_slots(Renderer *r) {
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    CHECK(vkCreateCommandPool(r->device, &pool, NULL, &r->pool));
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = r->pool,
                                            .commandBufferCount = 1};
    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkQueryPoolCreateInfo queries = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = 2};
    for (Slot *slot = r->slots; slot < r->slots + IMAGES; slot++) {
        CHECK(vkAllocateCommandBuffers(r->device, &commands, &slot->commands));
        CHECK(vkCreateFence(r->device, &fence, NULL, &slot->finished));
        CHECK(vkCreateSemaphore(r->device, &semaphore, NULL, &slot->drawn));
        for (int w = 0; w < MOST; w++) CHECK(vkCreateSemaphore(r->device, &semaphore, NULL, &slot->acquired[w]));
        CHECK(vkCreateQueryPool(r->device, &queries, NULL, &slot->timestamps));
    }
}

static void create_surface(Window *window) {
    PFN_vkCreateHeadlessSurfaceEXT create = (void *)vkGetInstanceProcAddr(instance, "vkCreateHeadlessSurfaceEXT");
    VkHeadlessSurfaceCreateInfoEXT info = {VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    CHECK(create(instance, &info, NULL, &window->surface));
}

static const VkImageSubresourceRange WHOLE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

VkImageView create_view(VkDevice device, VkImage image, VkFormat format) {
    VkImageViewCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format, .subresourceRange = WHOLE};
    VkImageView view;
    CHECK(vkCreateImageView(device, &info, NULL, &view));
    return view;
}

static void destroy_swapchain(VkDevice device, Window *window) {
    if (window->painter) destroy_painter(window->painter);
    for (int i = 0; i < IMAGES; i++) vkDestroyImageView(device, window->views[i], NULL);
    // Vulkan allows a null handle here, but vkBasalt crashes on one.
    if (window->swapchain) vkDestroySwapchainKHR(device, window->swapchain, NULL);
    *window = (Window){window->surface};
}

VkImageUsageFlags swapchain_usage(void) {
    return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | (option("transfers", 1) ? TRANSFERS : VK_IMAGE_USAGE_SAMPLED_BIT);
}

// Replaces the window's swapchain, if it has one.
static void create_swapchain(VkDevice device, Window *window) {
    uint32_t families[] = {GENERAL_FAMILY, option("present_family", GENERAL_FAMILY)};
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = window->surface,
        .minImageCount = IMAGES,
        .imageFormat = option("format", 0),
        .imageColorSpace = option("space", 0),
        .imageExtent = extent,
        .imageArrayLayers = 1,
        .imageUsage = swapchain_usage(),
        .imageSharingMode = families[0] == families[1] ? VK_SHARING_MODE_EXCLUSIVE : VK_SHARING_MODE_CONCURRENT,
        .queueFamilyIndexCount = COUNT(families),
        .pQueueFamilyIndices = families,
        .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .oldSwapchain = window->swapchain,
    };
    VkSwapchainKHR swapchain;
    is_in_layers = true;
    CHECK(vkCreateSwapchainKHR(device, &info, NULL, &swapchain));
    is_in_layers = false;
    destroy_swapchain(device, window);
    window->swapchain = swapchain;
    uint32_t count;
    CHECK(vkGetSwapchainImagesKHR(device, swapchain, &count, NULL));
    CHECK(vkGetSwapchainImagesKHR(device, swapchain, &count, window->images));
    if (option("transfers", 1))
        for (int i = 0; i < IMAGES; i++) window->views[i] = create_view(device, window->images[i], info.imageFormat);
    else
        window->painter = create_painter(device, info.imageFormat, extent, window->images);
}

// Games recreate a swapchain in both ways: from the old one, and after destroying that.
static void recreate_swapchains(Renderer *r, bool destroys_first) {
    CHECK(vkDeviceWaitIdle(r->device));
    for (uint32_t w = 0; w < window_count; w++) {
        if (destroys_first) destroy_swapchain(r->device, &r->windows[w]);
        create_swapchain(r->device, &r->windows[w]);
    }
}

static void destroy_renderer(Renderer *r) {
    CHECK(vkDeviceWaitIdle(r->device));
    for (uint32_t w = 0; w < window_count; w++) {
        destroy_swapchain(r->device, &r->windows[w]);
        vkDestroySurfaceKHR(instance, r->windows[w].surface, NULL);
    }
    for (Slot *slot = r->slots; slot < r->slots + IMAGES; slot++) {
        vkDestroyFence(r->device, slot->finished, NULL);
        vkDestroySemaphore(r->device, slot->drawn, NULL);
        for (int w = 0; w < MOST; w++) vkDestroySemaphore(r->device, slot->acquired[w], NULL);
        vkDestroyQueryPool(r->device, slot->timestamps, NULL);
    }
    vkDestroyCommandPool(r->device, r->pool, NULL);
    vkDestroyBuffer(r->device, r->buffer, NULL);
    vkFreeMemory(r->device, r->memory, NULL);
    vkDestroyDevice(r->device, NULL);
}

void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                                    VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT, from, to,
                                    VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, image, WHOLE};
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static VkBufferImageCopy region(size_t offset) {
    return (VkBufferImageCopy){offset, .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {extent.width, extent.height, 1}};
}

static void upload(Renderer *r, VkCommandBuffer commands, uint32_t window, uint32_t index) {
    Painter *painter = r->windows[window].painter;
    VkImage image = painter ? canvas(painter) : r->windows[window].images[index];
    VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    VkBufferImageCopy whole = region(0);
    transition(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, layout);
    vkCmdCopyBufferToImage(commands, r->buffer, image, layout, 1, &whole);
    transition(commands, image, layout, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    if (painter) paint(painter, commands, CANVAS, index);
}

// An image that is acquired again still holds what was shown.
static void download(Renderer *r, VkCommandBuffer commands, uint32_t window, uint32_t index) {
    Painter *painter = r->windows[window].painter;
    if (painter) paint(painter, commands, index, CANVAS);
    VkImage image = painter ? canvas(painter) : r->windows[window].images[index];
    VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    VkBufferImageCopy whole = region(frame_bytes * (1 + window));
    transition(commands, image, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, layout);
    vkCmdCopyImageToBuffer(commands, image, layout, r->buffer, 1, &whole);
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
}

// Acquires an image of each window, and submits `work` on it between two timestamps.
static void submit(Renderer *r, Slot *slot, void work(Renderer *, VkCommandBuffer, uint32_t, uint32_t), uint32_t *indices) {
    CHECK(vkResetFences(r->device, 1, &slot->finished));
    CHECK(vkBeginCommandBuffer(slot->commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    vkCmdResetQueryPool(slot->commands, slot->timestamps, 0, 2);
    vkCmdWriteTimestamp(slot->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, slot->timestamps, 0);
    VkPipelineStageFlags stages[MOST];
    for (uint32_t w = 0; w < window_count; w++) {
        Window *window = &r->windows[w];
        CHECK(vkAcquireNextImageKHR(r->device, window->swapchain, UINT64_MAX, slot->acquired[w], NULL, &indices[w]));
        work(r, slot->commands, w, indices[w]);
        stages[w] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    }
    vkCmdWriteTimestamp(slot->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, slot->timestamps, 1);
    CHECK(vkEndCommandBuffer(slot->commands));
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, window_count, slot->acquired, stages,
                         1, &slot->commands, 1, &slot->drawn};
    CHECK(vkQueueSubmit(r->queue, 1, &info, slot->finished));
}

static double now_us(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e6 + time.tv_nsec * 1e-3;
}

// Returns the microseconds that the call took.
static double present(Renderer *r, Slot *slot, const uint32_t *indices) {
    static const VkRectLayerKHR corner = {.extent = {1, 1}};
    static const VkPresentRegionKHR changes[MOST] = {{1, &corner}, {1, &corner}};
    static const VkPresentRegionsKHR regions = {VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR, NULL, 1, changes};
    VkSwapchainKHR swapchains[MOST] = {r->windows[0].swapchain, r->windows[1].swapchain};
    VkPresentInfoKHR info = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, option("regions", 0) ? &regions : NULL,
                             1, &slot->drawn, window_count, swapchains, indices};
    counts.passes = 0;
    is_in_layers = true;
    double start = now_us();
    CHECK(vkQueuePresentKHR(r->present_queue, &info));
    double end = now_us();
    is_in_layers = false;
    return end - start;
}

// The latest frames' figures.
static double present_us[512], gap_ticks[COUNT(present_us)];
static int frame_count;

static void draw_frame(Renderer *r) {
    Slot *slot = &r->slots[frame_count % IMAGES];
    size_t row = frame_count % COUNT(present_us);
    if (option("poll", 0))
        while (vkGetFenceStatus(r->device, slot->finished) == VK_NOT_READY) continue;
    CHECK(vkWaitForFences(r->device, 1, &slot->finished, VK_TRUE, UINT64_MAX));
    if (frame_count >= IMAGES) {
        // While the GPU is busy, the gap between two of the game's frames is the layers' work.
        static uint64_t last_end;
        uint64_t ticks[2];
        CHECK(vkGetQueryPoolResults(r->device, slot->timestamps, 0, 2, sizeof ticks, ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT));
        gap_ticks[row] = ticks[0] - last_end;
        last_end = ticks[1];
    }
    uint32_t indices[MOST];
    submit(r, slot, upload, indices);
    present_us[row] = present(r, slot, indices);
}

static void draw_frames(Renderer *renderers, int device_count, int frames) {
    for (; frames > 0; frames--, frame_count++)
        for (int d = 0; d < device_count; d++) draw_frame(&renderers[d]);
}

static void save_shown(Renderer *r, int first_number) {
    CHECK(vkDeviceWaitIdle(r->device));
    submit(r, &r->slots[0], download, (uint32_t[MOST]){0});
    CHECK(vkDeviceWaitIdle(r->device));
    for (uint32_t w = 0; w < window_count; w++) {
        char name[32];
        sprintf(name, "shown-%d", first_number + w);
        FILE *file = fopen(name, "wb");
        fwrite(r->mapped + frame_bytes * (1 + w), frame_bytes, 1, file);
        fclose(file);
    }
}

static int compare(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static double median(double *figures) {
    size_t count = frame_count < (int)COUNT(present_us) ? (size_t)frame_count : COUNT(present_us);
    qsort(figures, count, sizeof *figures, compare);
    return figures[count / 2];
}

static void print_memory(const char *when, Renderer *r) {
    CHECK(vkDeviceWaitIdle(r->device));
    struct mallinfo2 heap = mallinfo2();
    printf("%s_heap %zu\n%s_allocations %d\n", when, heap.uordblks + heap.hblkhd, when, counts.allocations);
}

int main(int argc, char **argv) {
    // A game that hangs fails.
    alarm(300);
    arguments = argv + 1;
    int device_count = option("devices", 1), frames = option("frames", 2 * IMAGES), period = option("resize", frames);
    window_count = option("windows", 1);
    read_frame();
    create_instance();
    Renderer renderers[MOST] = {0};
    for (Renderer *r = renderers; r < renderers + device_count; r++) {
        create_device(r);
        create_buffer(r);
        create_slots(r);
        for (uint32_t w = 0; w < window_count; w++) create_surface(&r->windows[w]);
    }

    for (int left = frames / period - 1; left >= 0; left--) {
        // The last swapchains have the frame's size.
        extent = (VkExtent2D){option("width", 0) - left % 2 * 2, option("height", 0) - left % 3 * 2};
        for (int d = 0; d < device_count; d++) recreate_swapchains(&renderers[d], left % 2);
        for (int i = 0; i < period; i++) {
            if (frame_count == frames / 10) print_memory("early", renderers);
            draw_frames(renderers, device_count, 1);
        }
    }
    if (option("save", 0)) {
        rename("next.toml", "look.toml");
        for (int passes = counts.passes; counts.passes == passes; usleep(1000)) draw_frames(renderers, device_count, 1);
        draw_frames(renderers, device_count, IMAGES);
    }
    print_memory("late", renderers);

    VkPhysicalDeviceProperties device;
    vkGetPhysicalDeviceProperties(physical, &device);
    printf("present_us %f\ngap_us %f\n", median(present_us), median(gap_ticks) * device.limits.timestampPeriod * 1e-3);
    printf("passes %d\nstalls %d\npartial_presents %d\n", counts.passes, counts.stalls, counts.partial_presents);
    for (int d = 0; d < device_count; d++) {
        save_shown(&renderers[d], d * window_count);
        destroy_renderer(&renderers[d]);
    }
    vkDestroyInstance(instance, NULL);
}
