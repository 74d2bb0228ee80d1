// Puts bloom and a tone curve on a host's HDR image for a few frames, and saves the last.
//
//     cc main.c host.c $(pkg-config --cflags --libs vkfx vulkan) -o lamps
//     ./lamps lamps.ppm [--validate]
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vkfx.h>

#include "host.h"

enum { WIDTH = 320, HEIGHT = 180, FRAMES = 4 };

static VkfxError error;

static void check(VkfxResult result) {
    if (result == VKFX_SUCCESS) return;
    fprintf(stderr, "vkfx: %s\n", error.message);
    exit(EXIT_FAILURE);
}

// Three lamps in the dark, far brighter than a display.
static void draw_lamps(float (*pixels)[4]) {
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            float *pixel = pixels[y * WIDTH + x];
            for (int lamp = 0; lamp < 3; lamp++) {
                int dx = x - 80 * (lamp + 1), dy = y - 60 - 30 * lamp;
                pixel[lamp] = dx * dx + dy * dy < 80 ? 40 : 0;
            }
            pixel[3] = x % 7 / 7.0f;  // A renderer's alpha seldom means coverage.
        }
    }
}

static void save_ppm(const char *path, const uint8_t *rgba) {
    FILE *file = fopen(path, "wb");
    bool written = file && fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT) > 0;
    for (int i = 0; written && i < WIDTH * HEIGHT; i++) written = fwrite(rgba + 4 * i, 3, 1, file);
    if (written && fclose(file) == 0) return;
    perror(path);
    exit(EXIT_FAILURE);
}

static VkfxImage lend(const Texture *t, VkfxImageState before, VkfxImageState after) {
    return (VkfxImage){.image = t->image, .view = t->view, .format = t->format, .extent = t->extent,
                       .usage = t->usage, .before = before, .after = after};
}

int main(int argc, char **argv) {
    bool validate = argc == 3 && strcmp(argv[2], "--validate") == 0;
    if (argc != 2 + validate || argv[1][0] == '-') {
        fprintf(stderr, "usage: %s OUTPUT.ppm [--validate]\n", argv[0]);
        return 2;
    }
    Host host = host_create(validate);
    VkExtent2D extent = {WIDTH, HEIGHT};
    Texture scene = texture_create(&host, VK_FORMAT_R32G32B32A32_SFLOAT, extent, 16,
                                   VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    Texture screen = texture_create(&host, VK_FORMAT_R8G8B8A8_UNORM, extent, 4,
                                    VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    draw_lamps(scene.pixels);

    // Create an engine on the host's device. The host still owns the device.
    VkfxDevice device = {
        .get_instance_proc_addr = vkGetInstanceProcAddr,
        .instance = host.instance,
        .physical_device = host.physical_device,
        .device = host.device,
        .queue_family = host.queue_family,
        .enabled = {.synchronization2 = true, .shaderStorageImageWriteWithoutFormat = true}};
    VkfxEngine *engine;
    check(vkfx_engine_create(&device, FRAMES_IN_FLIGHT, &engine, &error));
    check(vkfx_engine_set_timing(engine, VKFX_TIMING_PASSES, &error));

    // Build a chain.
    VkfxChain *chain;
    size_t bloom;
    check(vkfx_chain_create(&chain, &error));
    check(vkfx_chain_append(chain, "bloom", &bloom, &error));
    check(vkfx_chain_set(chain, bloom, "radius", "15%", &error));
    check(vkfx_chain_append(chain, "tonemap", NULL, &error));

    // Say how the host uses each image before and after the chain, and vkfx makes the barriers.
    VkfxImage color = lend(&scene, vkfx_state_copied_to(), vkfx_state_copied_to());
    VkfxImage target =
        lend(&screen, vkfx_state_discarded(vkfx_state_copied_from()), vkfx_state_copied_from());
    color.alpha = VKFX_ALPHA_IGNORED;

    uint32_t slot = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        slot = frame % FRAMES_IN_FLIGHT;
        host_wait(&host, slot);
        VkCommandBuffer commands = host_begin(&host, slot);
        if (frame == 0) texture_upload(commands, &scene);

        float intensity = (frame + 1) / 16.0f;
        VkfxView view = {.time = frame / 60.0, .color = &color, .target = &target};
        check(vkfx_chain_set_floats(chain, bloom, "intensity", &intensity, 1, &error));
        check(vkfx_frame_begin(engine, slot, &error));
        check(vkfx_frame_record(engine, commands, chain, &view, &error));
        check(vkfx_frame_end(engine, &error));

        if (frame == FRAMES - 1) texture_download(commands, &screen);
        host_submit(&host, slot);
    }
    vkDeviceWaitIdle(host.device);
    save_ppm(argv[1], screen.pixels);

    const VkfxTimings *timings;
    size_t timed_views;
    check(vkfx_engine_collect(engine, slot, &timings, &timed_views, &error));
    for (size_t i = 0; timed_views > 0 && i < timings->pass_count; i++)
        printf("%9.1f us  %s\n", timings->passes[i].time_us, timings->passes[i].name);

    vkfx_chain_destroy(chain);
    vkfx_engine_destroy(engine);
    texture_destroy(&host, &scene);
    texture_destroy(&host, &screen);
    host_destroy(&host);
    return EXIT_SUCCESS;
}
