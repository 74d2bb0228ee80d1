// Effects from files. `programs.rs` writes those.
#include "check.h"

int main(void) {
    static char bytes[1 << 18];
    size_t size = read_file("mine.vkfx", bytes, sizeof bytes);

    VkfxChain *chain;
    size_t position, count;
    OK(vkfx_chain_create, &chain);
    OK(vkfx_chain_append, chain, "mine.glsl", NULL);
    OK(vkfx_chain_append_compiled, chain, bytes, size, &position);
    CHECK(position == 1);
    for (size_t i = 0; i < 2; i++) {
        VkfxStage stage;
        OK(vkfx_chain_describe, chain, i, &stage);
        SAME(stage.effect.name, "mine");
        SAME(stage.effect.default_blend, "add");
        SAME(stage.effect.params[1].name, "life");
        OK(vkfx_chain_set, chain, i, "life", "2");
        FAILS(ERROR_INVALID, "out of range", vkfx_chain_set, chain, i, "life", "61");
    }

    FAILS(ERROR_FILE, "bad.glsl:3: error", vkfx_chain_append, chain, "bad.glsl", NULL);
    FAILS(ERROR_FILE, "a compiled effect", vkfx_chain_append, chain, "mine.vkfx", NULL);
    FAILS(ERROR_FILE, "damaged", vkfx_chain_append_compiled, chain, bytes, size - 1, NULL);
    FAILS(ERROR_FILE, "not a compiled effect", vkfx_chain_append_compiled, chain, NULL, 0, NULL);
    FAILS(ERROR_NULL, "bytes", vkfx_chain_append_compiled, chain, NULL, size, NULL);
    OK(vkfx_chain_count, chain, &count);
    CHECK(count == 2);
    vkfx_chain_destroy(chain);
}
