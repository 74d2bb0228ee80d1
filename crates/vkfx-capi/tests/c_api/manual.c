// Gives the manual's samples what they take their host to have. `programs.rs` writes `samples.c`.
#include "check.h"
#include "host.h"

int main(void) {
    static char bytes[1 << 18];
    size_t size = read_file("mine.vkfx", bytes, sizeof bytes);

    Host host = host_create(true);
    VkInstance instance = host.instance;
    VkPhysicalDevice physical = host.physical_device;
    VkDevice dev = host.device;
    uint32_t family = host.queue_family, slot = 0;
    VkCommandBuffer commands = host_begin(&host, slot);

    VkExtent2D extent = {8, 8};
    VkFormat format = VK_FORMAT_R32G32B32A32_SFLOAT;
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    Texture scene = texture_create(&host, format, extent, 16, usage);
    VkImage image = scene.image;
    VkImageView image_view = scene.view;
    for (int i = 0; i < 8 * 8 * 4; i++) ((float *)scene.pixels)[i] = i % 4 == 0 ? 100 : i % 4 == 3;
    texture_upload(commands, &scene);
    VkfxImageState last_use = {VK_PIPELINE_STAGE_2_COPY_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT,
                               VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
    VkfxImageState next_use = last_use;

    Texture shown = texture_create(&host, VK_FORMAT_R8G8B8A8_UNORM, extent, 4,
                                   VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    VkfxImage screen = {.image = shown.image, .view = shown.view, .format = shown.format,
                        .extent = extent, .usage = shown.usage,
                        .after = {VK_PIPELINE_STAGE_2_COPY_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                                  VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL}};
    VkfxEngine *engine;
    VkfxChain *chain;
    size_t bloom, stage;
    double seconds = 0;

#include "samples.c"

    CHECK(error.code == VKFX_SUCCESS && stage == 2);
    texture_download(commands, &shown);
    host_submit(&host, slot);
    vkDeviceWaitIdle(dev);
    const uint8_t *pixel = shown.pixels;
    CHECK(pixel[0] > 200 && pixel[3] == 255);

    vkfx_chain_destroy(chain);
    vkfx_engine_destroy(engine);
    texture_destroy(&host, &scene);
    texture_destroy(&host, &shown);
    host_destroy(&host);
}
