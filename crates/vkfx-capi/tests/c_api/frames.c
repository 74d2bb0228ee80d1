// All that needs a device. programs.rs makes the input files, and judges the picture.
#include <pthread.h>

#include "check.h"
#include "host.h"

enum { WIDTH = 48, HEIGHT = 32, BYTES = 4 * WIDTH * HEIGHT };

static const VkfxImageState UPLOADED = {VK_PIPELINE_STAGE_2_COPY_BIT,
                                        VK_ACCESS_2_TRANSFER_WRITE_BIT,
                                        VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};

static Host host;
static VkfxEngine *engine;
static VkfxChain *chain;

static Texture load(const char *path, VkFormat format, VkImageUsageFlags usage) {
    usage |= VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    Texture texture = texture_create(&host, format, (VkExtent2D){WIDTH, HEIGHT}, 4, usage);
    CHECK(read_file(path, texture.pixels, BYTES) == BYTES);
    return texture;
}

static VkfxImage lend(const Texture *t) {
    VkfxImageState copied = {VK_PIPELINE_STAGE_2_COPY_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                             VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    bool comes_back = t->usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    return (VkfxImage){.image = t->image, .view = t->view, .format = t->format, .extent = t->extent,
                       .usage = t->usage, .alpha = VKFX_ALPHA_STRAIGHT,
                       .before = UPLOADED, .after = comes_back ? copied : UPLOADED};
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL old_device(VkDevice device, const char *name) {
    return strcmp(name, "vkCmdPipelineBarrier2") ? vkGetDeviceProcAddr(device, name) : NULL;
}

// Stands for a driver from before Vulkan 1.3.
static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL old_loader(VkInstance instance, const char *name) {
    if (strcmp(name, "vkGetDeviceProcAddr") == 0) return (PFN_vkVoidFunction)old_device;
    return vkGetInstanceProcAddr(instance, name);
}

static void never_free(void *user, void *handle) { CHECK(!user && !handle && false); }

static void create_engine(void) {
    VkfxRequirements needs = vkfx_requirements();
    CHECK(needs.api_version == VK_API_VERSION_1_3);
    CHECK(!needs.required.dynamicRendering && needs.usable.dynamicRendering);
    const VkfxDevice good = {.get_instance_proc_addr = vkGetInstanceProcAddr,
                             .instance = host.instance, .physical_device = host.physical_device,
                             .device = host.device, .queue_family = host.queue_family,
                             .enabled = needs.required};
    VkfxDevice bad;
#define REFUSED(code, cause, change) \
    (bad = good, bad.change, FAILS(code, cause, vkfx_engine_create, &bad, 2, &engine))
    REFUSED(ERROR_NULL, "`get_instance_proc_addr`", get_instance_proc_addr = NULL);
    REFUSED(ERROR_NULL, "`instance`", instance = VK_NULL_HANDLE);
    REFUSED(ERROR_NULL, "`physical_device`", physical_device = VK_NULL_HANDLE);
    REFUSED(ERROR_NULL, "`device`", device = VK_NULL_HANDLE);
    REFUSED(ERROR_UNSUPPORTED, "Vulkan 1.3", get_instance_proc_addr = old_loader);
    REFUSED(ERROR_UNSUPPORTED, "synchronization2", enabled.synchronization2 = false);
    REFUSED(ERROR_UNSUPPORTED, "queue", queue_family = 99);
    REFUSED(ERROR_INVALID, "`reserved`", reserved[15] = 1);
    REFUSED(ERROR_NULL, "both", allocator.free = never_free);
#undef REFUSED
    FAILS(ERROR_INVALID, "in flight", vkfx_engine_create, &good, 0, &engine);
    FAILS(ERROR_INVALID, "in flight", vkfx_engine_create, &good, UINT32_MAX, &engine);
    FAILS(ERROR_NULL, "`device`", vkfx_engine_create, NULL, 2, &engine);
    FAILS(ERROR_NULL, "`engine`", vkfx_engine_create, &good, 2, NULL);
    OK(vkfx_engine_create, &good, FRAMES_IN_FLIGHT, &engine);
}

// The command buffer is not recording, so validation would object to anything put in it.
static void test_bad_views(const VkfxView *good) {
    VkCommandBuffer idle = host.commands[1];
    VkfxView view;
    VkfxImage color;
    VkfxCamera camera;
    VkfxMask masks[2];
#define REFUSED(code, cause, change)                                                  \
    (view = *good, color = *good->color, camera = *good->camera,                      \
     memcpy(masks, good->masks, sizeof masks), view.color = &color,                   \
     view.camera = &camera, view.masks = masks, change,                               \
     FAILS(code, cause, vkfx_frame_record, engine, idle, chain, &view))
    OK(vkfx_frame_begin, engine, 1);
    REFUSED(ERROR_NULL, "`color` and `target`", view.color = NULL);
    REFUSED(ERROR_NULL, "`color`: `image`", color.image = VK_NULL_HANDLE);
    REFUSED(ERROR_NULL, "`color`: `view`", color.view = VK_NULL_HANDLE);
    REFUSED(ERROR_NULL, "`masks`", view.masks = NULL);
    REFUSED(ERROR_NULL, "`masks[].image`", masks[1].image = NULL);
    REFUSED(ERROR_INVALID, "stage 3 does not exist", masks[1].stage = 3);
    REFUSED(ERROR_INVALID, "stage 0 twice", masks[1].stage = 0);
    REFUSED(ERROR_INVALID, "`target`: the view has this",
            (view.target = good->color, color.alpha = 0));
    REFUSED(ERROR_INVALID, "needs depth", view.depth = NULL);
    REFUSED(ERROR_INVALID, "needs a camera", view.camera = NULL);
    REFUSED(ERROR_INVALID, "`projection`", camera.projection[0] = 0);
    REFUSED(ERROR_INVALID, "`clip_y` is 2", camera.clip_y = 2);
    REFUSED(ERROR_INVALID, "`sun`", view.sun[1] = NAN);
    REFUSED(ERROR_INVALID, "time", view.time = INFINITY);
    REFUSED(ERROR_INVALID, "`color`: `alpha` is 9", color.alpha = 9);
    REFUSED(ERROR_INVALID, "`color`: `color_space` is -1", color.color_space = -1);
    REFUSED(ERROR_INVALID, "negative", color.region.offset.x = -1);
    REFUSED(ERROR_INVALID, "region", (color.region = (VkRect2D){{1, 0}, {WIDTH, HEIGHT}}));
    REFUSED(ERROR_INVALID, "48x0", color.extent.height = 0);
    REFUSED(ERROR_INVALID, "`reserved` in VkfxView", view.reserved[0] = 1);
    REFUSED(ERROR_INVALID, "`reserved` in VkfxImage", color.reserved[7] = 1);
    REFUSED(ERROR_INVALID, "`color` cannot be used: `release_to` is 99",
            (color.release = true, color.release_to = 99));
    REFUSED(ERROR_INVALID, "needs `acquire`", color.acquire_from = 1);
    REFUSED(ERROR_INVALID, "its own view", (view.target = good->color, color.array_layer = 1));
    REFUSED(ERROR_INVALID, "SAMPLED", color.usage &= ~VK_IMAGE_USAGE_SAMPLED_BIT);
    REFUSED(ERROR_INVALID, "STORAGE", color.usage = VK_IMAGE_USAGE_SAMPLED_BIT);
    REFUSED(ERROR_INVALID, "sample", color.samples = VK_SAMPLE_COUNT_4_BIT);
    REFUSED(ERROR_UNSUPPORTED, "R8G8B8A8_UINT", color.format = VK_FORMAT_R8G8B8A8_UINT);
#undef REFUSED
    FAILS(ERROR_NULL, "`engine`", vkfx_frame_record, NULL, idle, chain, good);
    FAILS(ERROR_NULL, "`commands`", vkfx_frame_record, engine, VK_NULL_HANDLE, chain, good);
    FAILS(ERROR_NULL, "`chain`", vkfx_frame_record, engine, idle, NULL, good);
    FAILS(ERROR_NULL, "`view`", vkfx_frame_record, engine, idle, chain, NULL);
    OK(vkfx_frame_discard, engine);
}

static void test_bad_calls(const VkfxView *view) {
    const VkfxTimings *timings;
    size_t count;
    VkfxUsage usage;
    FAILS(ERROR_STATE, "vkfx_frame_begin",
          vkfx_frame_record, engine, host.commands[1], chain, view);
    FAILS(ERROR_STATE, "vkfx_frame_begin", vkfx_frame_end, engine);
    FAILS(ERROR_STATE, "no frame to discard", vkfx_frame_discard, engine);
    FAILS(ERROR_INVALID, "slot 2", vkfx_frame_begin, engine, 2);
    FAILS(ERROR_INVALID, "slot 2", vkfx_engine_collect, engine, 2, &timings, &count);
    FAILS(ERROR_INVALID, "`timing` is 3", vkfx_engine_set_timing, engine, 3);
    FAILS(ERROR_NULL, "`timings`", vkfx_engine_collect, engine, 0, NULL, &count);
    FAILS(ERROR_NULL, "`usage`", vkfx_engine_usage, engine, NULL);
    FAILS(ERROR_NULL, "`view`", vkfx_engine_prepare, engine, chain, NULL);
    OK(vkfx_frame_begin, engine, 0);
    FAILS(ERROR_STATE, "vkfx_frame_end", vkfx_frame_begin, engine, 1);
    FAILS(ERROR_STATE, "vkfx_frame_end", vkfx_engine_collect, engine, 1, &timings, &count);
    FAILS(ERROR_STATE, "vkfx_frame_end", vkfx_engine_usage, engine, &usage);
    OK(vkfx_frame_end, engine);
}

// With no handles, as before the images exist.
static void *prepare(void *whole) {
    VkfxView view = *(const VkfxView *)whole;
    VkfxImage images[] = {*view.color, *view.depth, *view.masks->image};
    for (int i = 0; i < 3; i++) images[i].image = VK_NULL_HANDLE, images[i].view = VK_NULL_HANDLE;
    VkfxMask masks[] = {{0, &images[2]}, {2, &images[2]}};
    view.color = &images[0], view.depth = &images[1], view.masks = masks;
    OK(vkfx_engine_prepare, engine, chain, &view);
    return NULL;
}

static VkfxUsage usage(void) {
    VkfxUsage now;
    OK(vkfx_engine_usage, engine, &now);
    return now;
}

static size_t collect(const VkfxTimings **timings) {
    size_t count;
    OK(vkfx_engine_collect, engine, 0, timings, &count);
    return count;
}

// In place, with depth, a camera, a sun, and one mask on two stages.
static void test_scene(Texture textures[3], const VkfxView *view) {
    pthread_t thread;
    OK(vkfx_frame_begin, engine, 0);
    CHECK(pthread_create(&thread, NULL, prepare, (void *)view) == 0);
    OK(vkfx_frame_end, engine);
    CHECK(pthread_join(thread, NULL) == 0);
    size_t prepared = usage().pipelines;

    const VkfxTimings *timings;
    OK(vkfx_engine_set_timing, engine, VKFX_TIMING_TOTAL);
    for (int submitted = 0; submitted < 2; submitted++) {
        VkCommandBuffer commands = host_begin(&host, 0);
        for (int i = 0; i < 3; i++) texture_upload(commands, &textures[i]);
        OK(vkfx_frame_begin, engine, 0);
        OK(vkfx_frame_record, engine, commands, chain, view);
        OK(vkfx_frame_end, engine);
        texture_download(commands, &textures[0]);
        if (submitted) break;
        OK(vkfx_frame_discard, engine);
        CHECK(collect(&timings) == 0);
    }
    host_submit(&host, 0);
    host_wait(&host, 0);
    CHECK(collect(&timings) == 1 && timings->total_us > 0 && timings->pass_count == 0);
    CHECK(prepared > 0 && usage().pipelines == prepared && usage().bytes >= 8 * WIDTH * HEIGHT);
    CHECK(timings->start_ns > 0);

    FILE *file = fopen("scene", "wb");
    CHECK(file && fwrite(textures[0].pixels, BYTES, 1, file) == 1 && fclose(file) == 0);
}

static void test_footprint(const VkfxView *view) {
    VkfxFootprint footprint;
    OK(vkfx_engine_footprint, engine, chain, view, &footprint);
    const VkfxPassFootprint *last = &footprint.passes[footprint.pass_count - 1];
    CHECK(footprint.pass_count > 1 && last->bytes_written == BYTES && last->statistic_count == 0);
    CHECK(last->effect_count > 0 && last->effects[0] < footprint.effect_count);
    CHECK(strstr(last->name, footprint.effects[last->effects[0]]) && footprint.working_bytes > 0);
    FAILS(ERROR_NULL, "`footprint`", vkfx_engine_footprint, engine, chain, view, NULL);

    const double times[] = {30, 10, 20};
    VkfxSummary summary;
    OK(vkfx_summarize, times, 3, &summary);
    CHECK(summary.min_us == 10 && summary.median_us == 20 && summary.p95_us == 30 && summary.noisy);
    FAILS(ERROR_INVALID, "at least one", vkfx_summarize, times, 0, &summary);
}

// Two views with no input fill the halves of one image. 0.5 in sRGB is code 128, or 55 if linear.
static void test_regions(const Texture *texture) {
    VkfxChain *fill;
    OK(vkfx_chain_parse_preset, "version = 1\ndither = false\n[[stage]]\neffect = 'fill'\n"
                                "color = '#808080'", "fill.toml", &fill);
    VkfxImage target = lend(texture);
    target.before = target.after;
    VkCommandBuffer commands = host_begin(&host, 0);
    OK(vkfx_frame_begin, engine, 0);
    for (int half = 0; half < 2; half++) {
        target.region = (VkRect2D){{half * WIDTH / 2, 0}, {WIDTH / 2, HEIGHT}};
        target.color_space = half ? VKFX_COLOR_SPACE_LINEAR : VKFX_COLOR_SPACE_SRGB;
        OK(vkfx_frame_record, engine, commands, fill, &(VkfxView){.target = &target});
    }
    OK(vkfx_frame_end, engine);
    vkfx_chain_destroy(fill);
    texture_download(commands, texture);
    host_submit(&host, 0);
    host_wait(&host, 0);

    const VkfxTimings *timings;
    CHECK(collect(&timings) == 2 && timings[0].frame == timings[1].frame);
    const uint8_t *rgba = texture->pixels;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        CHECK(rgba[4 * i] == (i % WIDTH < WIDTH / 2 ? 128 : 55));
}

static void test_pipeline_limit(void) {
    size_t before = usage().pipelines;
    OK(vkfx_engine_set_pipeline_limit, engine, 1);
    for (uint32_t frame = 0; frame < 12; frame++) {
        OK(vkfx_frame_begin, engine, frame % 2);
        OK(vkfx_frame_end, engine);
    }
    // The unfused pipelines that were prepared stay.
    CHECK(usage().pipelines < before && usage().pipelines > 1);

    uint64_t used = usage().used_bytes;
    OK(vkfx_engine_trim, engine, true);
    CHECK(usage().used_bytes <= used && usage().used_bytes < usage().bytes);
    OK(vkfx_engine_set_build_in_background, engine, false);
}

int main(void) {
    host = host_create(true);
    create_engine();
    OK(vkfx_chain_open_preset, "scene.toml", &chain);

    VkImageUsageFlags written = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    Texture textures[] = {load("color", VK_FORMAT_R8G8B8A8_UNORM, written),
                          load("depth", VK_FORMAT_D32_SFLOAT, 0),
                          load("mask", VK_FORMAT_R8G8B8A8_UNORM, 0)};
    VkfxImage color = lend(&textures[0]), depth = lend(&textures[1]), mask = lend(&textures[2]);
    VkfxCamera camera = {.clip_y = VKFX_CLIP_Y_UP, .clip_z = VKFX_CLIP_Z_MINUS_ONE_TO_ONE};
    size_t matrices = offsetof(VkfxCamera, clip_y);
    CHECK(read_file("camera", &camera, matrices) == matrices);
    VkfxMask masks[] = {{0, &mask}, {2, &mask}};
    VkfxView view = {.time = 2, .color = &color, .depth = &depth, .camera = &camera,
                     .sun = {0, 0.28f, -0.96f}, .masks = masks, .mask_count = 2};

    test_bad_calls(&view);
    test_bad_views(&view);
    test_scene(textures, &view);
    test_footprint(&view);
    test_regions(&textures[0]);
    test_pipeline_limit();

    vkfx_chain_destroy(chain);
    vkfx_engine_destroy(engine);
    for (int i = 0; i < 3; i++) texture_destroy(&host, &textures[i]);
    host_destroy(&host);
}
