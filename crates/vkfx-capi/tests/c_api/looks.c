// Looks that change in play. programs.rs writes stored.vkfx and disk.toml.
#include "check.h"
#include "host.h"

#define NEAR(a, b) CHECK((a) - (b) < 1e-3 && (b) - (a) < 1e-3)
#define STAGE "\n[[stage]]\neffect = "

static Host host;
static VkfxEngine *engine;
static Texture texture;

static VkfxChain *parse(const char *toml) {
    VkfxChain *chain;
    OK(vkfx_chain_parse_preset, toml, "look.toml", &chain);
    return chain;
}

// Draws one frame, and returns its first pixel.
static const float *draw(const VkfxChain *chain, double time) {
    static VkfxImageState before;
    VkfxImageState copied = {VK_PIPELINE_STAGE_2_COPY_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                             VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    VkfxImage target = {.image = texture.image, .view = texture.view, .format = texture.format,
                        .extent = texture.extent, .usage = texture.usage,
                        .before = before, .after = copied};
    VkfxView view = {.time = time, .target = &target, .id = 3};
    VkCommandBuffer commands = host_begin(&host, 0);
    OK(vkfx_frame_begin, engine, 0);
    OK(vkfx_frame_record, engine, commands, chain, &view);
    OK(vkfx_frame_end, engine);
    texture_download(commands, &texture);
    host_submit(&host, 0);
    host_wait(&host, 0);
    before = copied;
    const VkfxTimings *timings;
    size_t count;
    OK(vkfx_engine_collect, engine, 0, &timings, &count);
    return texture.pixels;
}

static void test_units(void) {
    VkfxChain *chain = parse("version = 2" STAGE "'fill'" STAGE "'blur'\nname = 'soft'");
    size_t soft;
    OK(vkfx_chain_find, chain, "soft", &soft);
    CHECK(soft == 1);
    FAILS(ERROR_UNKNOWN_NAME, "`fill`", vkfx_chain_find, chain, "@fill", &soft);

    float value, rgba[4] = {0.25f, 0.5f, 2, 1};
    VkfxUnit unit;
    OK(vkfx_chain_set_length, chain, soft, "sigma", 1.5f, VKFX_UNIT_PERCENT);
    OK(vkfx_chain_get_length, chain, soft, "sigma", &value, &unit);
    CHECK(value == 1.5f && unit == VKFX_UNIT_PERCENT);
    OK(vkfx_chain_set_length, chain, soft, "sigma", -1e-8f, VKFX_UNIT_PIXELS);
    OK(vkfx_chain_get_length, chain, soft, "sigma", &value, &unit);
    CHECK(value == 0 && unit == VKFX_UNIT_PIXELS);
    FAILS(ERROR_INVALID, "`unit` is 2", vkfx_chain_set_length, chain, soft, "sigma", 1, 2);
    FAILS(ERROR_INVALID, "not a length", vkfx_chain_get_length, chain, 0, "color", &value, &unit);

    OK(vkfx_chain_set_linear_color, chain, 0, "color", rgba);
    OK(vkfx_chain_get_floats, chain, 0, "color", rgba, 4, NULL);
    NEAR(rgba[1], 0.735357);
    OK(vkfx_chain_get_linear_color, chain, 0, "color", rgba);
    NEAR(rgba[2], 2);
    FAILS(ERROR_NULL, "`rgba`", vkfx_chain_set_linear_color, chain, 0, "color", NULL);
    FAILS(ERROR_NULL, "`rgba`", vkfx_chain_get_linear_color, chain, 0, "color", NULL);
    vkfx_chain_destroy(chain);
}

static void test_blend(void) {
    VkfxChain *red = parse("version = 2" STAGE "'fill'\ncolor = '#ff0000'"), *look;
    VkfxChain *blue = parse("version = 2" STAGE "'fill'\ncolor = '#0000ff'" STAGE "'grade'\nexposure = 1");
    OK(vkfx_chain_create, &look);
    for (int step = 0; step <= 4; step++) {
        VkfxVolume volume = {blue, step / 4.0f};
        OK(vkfx_chain_blend, look, red, &volume, 1, step, 4);
        const float *rgba = draw(look, step);
        NEAR(rgba[0], (1 - volume.weight) * (1 + volume.weight));
        NEAR(rgba[2], volume.weight * (1 + volume.weight));
    }
    FAILS(ERROR_INVALID, "weight", vkfx_chain_blend, look, red, (&(VkfxVolume){blue, 2}), 1, 0, 4);
    FAILS(ERROR_INVALID, "`base` is also", vkfx_chain_blend, look, look, NULL, 0, 0, 4);
    FAILS(ERROR_NULL, "`volumes[].chain`", vkfx_chain_blend, look, red, &(VkfxVolume){0}, 1, 0, 4);
    FAILS(ERROR_NULL, "`result`", vkfx_chain_blend, NULL, red, NULL, 0, 0, 4);
    vkfx_chain_destroy(red);
    vkfx_chain_destroy(blue);
    VkfxStage stage;
    OK(vkfx_chain_describe, look, 1, &stage);
    SAME(stage.effect.name, "grade");
    vkfx_chain_destroy(look);
}

// White needs -2 stops to reach the first target, and -1 for the second.
static void test_exposure(void) {
#define ADAPTING "version = 2" STAGE "'fill'\ncolor = '#ffffff'" STAGE "'auto-exposure'\nadaptation = 1\n"
    VkfxChain *first = parse(ADAPTING "target = 0.25"), *second = parse(ADAPTING "target = 0.5");
    VkfxExposure exposure;
    size_t count;
    draw(first, 0);
    OK(vkfx_engine_exposures, engine, &exposure, 1, &count);
    CHECK(count == 0);

    FAILS(ERROR_INVALID, "`earlier` is also", vkfx_chain_keep_history, first, first);
    OK(vkfx_chain_keep_history, second, first);
    vkfx_chain_destroy(first);
    OK(vkfx_chain_set_measurements, second, true);
    const float *rgba = draw(second, 1);
    OK(vkfx_engine_exposures, engine, &exposure, 1, &count);
    CHECK(count == 1 && exposure.view == 3 && exposure.frame == 1);
    NEAR(exposure.stops, -1 - 0.367879);
    NEAR(exposure.gain, rgba[0]);
    FAILS(ERROR_TOO_SMALL, "`exposures`", vkfx_engine_exposures, engine, &exposure, 0, NULL);

    // A blend carries on from the history that it is given, and keeps its own measurements on.
    VkfxChain *base = parse(ADAPTING "target = 0.5"), *look;
    OK(vkfx_chain_create, &look);
    OK(vkfx_chain_set_measurements, look, true);
    FAILS(ERROR_INVALID, "time", vkfx_chain_blend, look, base, NULL, 0, NAN, 1);
    OK(vkfx_chain_blend, look, base, NULL, 0, 1, 1);
    OK(vkfx_chain_keep_history, look, second);
    OK(vkfx_chain_blend, look, base, NULL, 0, 2, 1);
    draw(look, 2);
    OK(vkfx_engine_exposures, engine, &exposure, 1, &count);
    CHECK(count == 1);
    NEAR(exposure.stops, -1 - 0.135335);
    vkfx_chain_destroy(look);
    vkfx_chain_destroy(base);
    vkfx_chain_destroy(second);
}

static void test_assets(void) {
    static char compiled[1 << 18];
    size_t size = read_file("stored.vkfx", compiled, sizeof compiled);
    const char *negative = "LUT_1D_SIZE 2\n1 1 1\n0 0 0";
    const char *preset = "version = 2" STAGE "'mine'"
                         STAGE "'fill'\ncolor = '#ff0000'\nblend = 'replace'"
                         STAGE "'lut'\nfile = '../negative.cube'\nmask = 'mask'";
    const uint8_t mask[4] = {255, 255, 255, 51};
    const VkExtent2D one = {1, 1};
    VkfxAssets *assets;
    VkfxChain *chain;
    OK(vkfx_assets_create, false, &assets);
    OK(vkfx_assets_add_compiled, assets, "mine", compiled, size);
    OK(vkfx_assets_add_bytes, assets, "negative.cube", negative, strlen(negative));
    OK(vkfx_assets_add_bytes, assets, "looks/a.toml", preset, strlen(preset));
    OK(vkfx_assets_add_picture, assets, "looks/mask", VK_FORMAT_R8G8B8A8_UNORM, one, mask, 4);
    FAILS(ERROR_FILE, "damaged", vkfx_assets_add_compiled, assets, "cut", compiled, size - 1);
    FAILS(ERROR_INVALID, "has 4 bytes",
          vkfx_assets_add_picture, assets, "a", VK_FORMAT_R8G8B8A8_UNORM, one, mask, 3);
    FAILS(ERROR_UNSUPPORTED, "format",
          vkfx_assets_add_picture, assets, "a", VK_FORMAT_BC7_UNORM_BLOCK, one, mask, 4);
    FAILS(ERROR_FILE, "disk.toml", vkfx_chain_open_preset_from, assets, "disk.toml", &chain);
    FAILS(ERROR_FILE, "mask", vkfx_chain_parse_preset_from, assets,
          "version = 2" STAGE "'fill'\nmask = 'mask'", "b.toml", &chain);
    OK(vkfx_chain_open_preset_from, assets, "looks/a.toml", &chain);
    vkfx_assets_destroy(assets);
    const float *rgba = draw(chain, 0);
    NEAR(rgba[0], 0.8);
    NEAR(rgba[1], 0.2);
    OK(vkfx_chain_append, chain, "mine", NULL);
    vkfx_chain_destroy(chain);

    OK(vkfx_assets_create, true, &assets);
    OK(vkfx_assets_add_compiled, assets, "mine", compiled, size);
    OK(vkfx_chain_open_preset_from, assets, "disk.toml", &chain);
    vkfx_chain_destroy(chain);
    OK(vkfx_chain_create, &chain);
    FAILS(ERROR_UNKNOWN_NAME, "`mine`", vkfx_chain_append, chain, "mine", NULL);
    OK(vkfx_chain_set_assets, chain, assets);
    OK(vkfx_chain_append, chain, "mine", NULL);
    vkfx_chain_destroy(chain);
    vkfx_assets_destroy(assets);
}

int main(void) {
    host = host_create(true);
    VkfxDevice device = {.get_instance_proc_addr = vkGetInstanceProcAddr, .instance = host.instance,
                         .physical_device = host.physical_device, .device = host.device,
                         .queue_family = host.queue_family, .enabled = vkfx_requirements().required};
    OK(vkfx_engine_create, &device, FRAMES_IN_FLIGHT, &engine);
    texture = texture_create(&host, VK_FORMAT_R32G32B32A32_SFLOAT, (VkExtent2D){4, 4}, 16,
                             VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    test_exposure();
    test_units();
    test_blend();
    test_assets();
    vkfx_engine_destroy(engine);
    texture_destroy(&host, &texture);
    host_destroy(&host);
}
