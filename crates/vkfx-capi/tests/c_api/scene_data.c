// Masks, motion vectors, normals, the up axis and a reset, seen through `fill`, `fog` and `debug-view`.
#include "check.h"
#include "host.h"

static Host host;
static VkfxEngine *engine;
static Texture textures[8], shown;
static size_t texture_count;
static VkfxImage target;

static const VkfxImageState UPLOADED = {VK_PIPELINE_STAGE_2_COPY_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT,
                                        VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};

// An image of 2 by 2 equal texels, which is half the picture's size.
static VkfxImage filled(VkFormat format, const void *texel, size_t size) {
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    Texture *texture = &textures[texture_count++];
    *texture = texture_create(&host, format, (VkExtent2D){2, 2}, size, usage);
    for (size_t i = 0; i < 4; i++) memcpy((char *)texture->pixels + i * size, texel, size);
    texture_upload(host_begin(&host, 0), texture);
    host_submit(&host, 0);
    host_wait(&host, 0);
    return (VkfxImage){.image = texture->image, .view = texture->view, .format = format,
                       .extent = texture->extent, .usage = usage, .before = UPLOADED, .after = UPLOADED};
}

// Whether the view's first pixel gets these sRGB values.
static bool draws(VkfxChain *chain, VkfxView *view, float red, float green, float blue) {
    VkCommandBuffer commands = host_begin(&host, 0);
    view->time += 1;
    OK(vkfx_frame_begin, engine, 0);
    OK(vkfx_frame_record, engine, commands, chain, view);
    OK(vkfx_frame_end, engine);
    texture_download(commands, &shown);
    host_submit(&host, 0);
    host_wait(&host, 0);
    target.before = target.after;
    const float *rgb = shown.pixels;
    return fabsf(rgb[0] - red) + fabsf(rgb[1] - green) + fabsf(rgb[2] - blue) < 0.005f;
}

static VkfxChain *chain_of(const char *effect) {
    VkfxChain *chain;
    OK(vkfx_chain_create, &chain);
    OK(vkfx_chain_append, chain, effect, NULL);
    return chain;
}

static void a_mask_is_the_same_by_either_route(void) {
    VkfxImage mask = filled(VK_FORMAT_R8_UNORM, &(uint8_t){255}, 1);
    VkfxChain *chain = chain_of("fill");
    OK(vkfx_chain_set, chain, 0, "color", "#ffffff");
    VkfxView by_stage = {.target = &target, .masks = &(VkfxMask){0, &mask}, .mask_count = 1};
    CHECK(draws(chain, &by_stage, 1, 1, 1));
    OK(vkfx_chain_set, chain, 0, "mask", "@given");
    VkfxView by_name = {.target = &target, .pictures = &(VkfxPicture){"given", &mask}, .picture_count = 1};
    CHECK(draws(chain, &by_name, 1, 1, 1));
    vkfx_chain_destroy(chain);
}

static void scene_data_reaches_the_debug_view(VkfxView view) {
    VkfxImage motion = filled(VK_FORMAT_R16G16_SINT, (int16_t[]){2, -1}, 4);
    VkfxImage normals = filled(VK_FORMAT_R8G8B8A8_SNORM, (int8_t[]){0, 0, 127, 0}, 4);
    VkfxSceneData data = {.motion = &motion, .normals = &normals,
                          .normal_space = VKFX_NORMAL_SPACE_VIEW, .reactive = &motion};
    view.scene_data = &data;
    VkfxChain *chain = chain_of("debug-view");

    // The camera looks along +y, so its own +z is the world's -y.
    OK(vkfx_chain_set, chain, 0, "show", "normals");
    CHECK(draws(chain, &view, 0.5f, 0, 0.5f));
    OK(vkfx_chain_set, chain, 0, "show", "reactive");
    CHECK(draws(chain, &view, 1, 1, 1));

    // Two pixels of the vectors' image are four of the picture, and eight get the strongest colour.
    OK(vkfx_chain_set, chain, 0, "show", "motion");
    CHECK(draws(chain, &view, 0.75f, 0.375f, 0.5f));
    data.motion_scale[0] = data.motion_scale[1] = -0.25f;
    CHECK(draws(chain, &view, 0.375f, 0.5625f, 0.5f));

    data = (VkfxSceneData){.previous_camera = view.camera};
    OK(vkfx_chain_set, chain, 0, "show", "reprojection");
    CHECK(draws(chain, &view, 0, 0, 0));
    view.reset_history = true;
    CHECK(draws(chain, &view, 0.6f, 0.1f, 0.6f));

    VkExtent2D size;
    data.motion = view.depth;
    FAILS(ERROR_INVALID, "`motion` image needs 2 channels", vkfx_chain_result_size, chain, &view, &size);
    data = (VkfxSceneData){.normal_space = (VkfxNormalSpace)9};
    FAILS(ERROR_INVALID, "normal_space", vkfx_chain_result_size, chain, &view, &size);
    vkfx_chain_destroy(chain);
}

// The camera is at y = -100 and z = 100: deep in the fog if y is up, and far above it if z is.
static void fog_follows_the_up_axis(VkfxView view) {
    VkfxChain *chain = chain_of("fill");
    OK(vkfx_chain_set, chain, 0, "color", "#000000");
    OK(vkfx_chain_append, chain, "fog", NULL);
    OK(vkfx_chain_set, chain, 1, "color", "#ffffff");
    CHECK(draws(chain, &view, 1, 1, 1));
    VkfxSettings settings;
    OK(vkfx_chain_get_settings, chain, &settings);
    settings.up = VKFX_UP_AXIS_Z;
    OK(vkfx_chain_set_settings, chain, &settings);
    CHECK(draws(chain, &view, 0, 0, 0));
    vkfx_chain_destroy(chain);
}

// The picture is half the target's size, and its second sample is Halton's (1/4, 2/3).
static void taa_upscales_jittered_frames(VkfxView view) {
    VkfxChain *chain = chain_of("taa");
    OK(vkfx_chain_set, chain, 0, "factor", "2");
    VkfxImage source = filled(VK_FORMAT_R32G32B32A32_SFLOAT, (float[]){0, 1, 0, 1}, 16);
    view.color = &source;
    VkExtent2D size;
    FAILS(ERROR_INVALID, "motion", vkfx_chain_result_size, chain, &view, &size);

    VkfxJitter jitter = vkfx_taa_jitter(2, 1);
    CHECK(jitter.x == -0.25f && jitter.y > 0.166f && jitter.y < 0.167f && vkfx_taa_mip_bias(2) == -2);
    VkfxSceneData data = {.jitter = {jitter.x, jitter.y}, .previous_camera = view.camera};
    view.scene_data = &data;
    CHECK(draws(chain, &view, 0, 1, 0));
    vkfx_chain_destroy(chain);
}

int main(void) {
    host = host_create(true);
    VkfxDevice device = {.get_instance_proc_addr = vkGetInstanceProcAddr, .instance = host.instance,
                         .physical_device = host.physical_device, .device = host.device,
                         .queue_family = host.queue_family, .enabled = vkfx_requirements().required};
    OK(vkfx_engine_create, &device, FRAMES_IN_FLIGHT, &engine);
    shown = texture_create(&host, VK_FORMAT_R32G32B32A32_SFLOAT, (VkExtent2D){4, 4}, 16,
                           VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    target = (VkfxImage){.image = shown.image, .view = shown.view, .format = shown.format,
                         .extent = shown.extent, .usage = shown.usage,
                         .color_space = VKFX_COLOR_SPACE_SRGB,
                         .after = {VK_PIPELINE_STAGE_2_COPY_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                                   VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL}};

    VkfxImage depth = filled(VK_FORMAT_R32_SFLOAT, &(float){0.5f}, 4);
    VkfxCamera camera = {.projection = {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, -1, 0, 0, -1, 0},
                         .camera_to_world = {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, -100, 100, 1}};
    VkfxView view = {.target = &target, .depth = &depth, .camera = &camera};
    a_mask_is_the_same_by_either_route();
    scene_data_reaches_the_debug_view(view);
    fog_follows_the_up_axis(view);
    taa_upscales_jittered_frames(view);

    vkfx_engine_destroy(engine);
    while (texture_count > 0) texture_destroy(&host, &textures[--texture_count]);
    texture_destroy(&host, &shown);
    host_destroy(&host);
}
