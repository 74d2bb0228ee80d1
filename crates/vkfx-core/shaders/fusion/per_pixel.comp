/* vkfx
fused = true
tile = [32, 16]
loads = { input = 1 }
*/
// The default kernel, for a pass that consists only of per-pixel steps.

layout(local_size_x = TILE_WIDTH / 2, local_size_y = TILE_HEIGHT / 2) in;
const uint COLUMN_HEIGHT = VKFX_HAS_INPUT ? 2u : 8u;

#include "include/four_pixels.glsl"
#include "include/finite.glsl"

layout(constant_id = VKFX_CONSTANT_FAVOURS_OPAQUE) const bool FAVOURS_OPAQUE = false;

void main() {
    mat4 colors;
    float depths = 0.0;
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        colors[i] = fetch_input(pixel_index(i));
        depths += fetch_depth_early(pixel_index(i));
    }
    make_finite(colors, depths);
    [[unroll]] for (int i = 0; i < PIXELS; i++) colors[i] = loaded_input(colors[i], pixel_index(i));

    // Most pictures are opaque. With alpha as the constant 1, the compiler removes a sixth of a typical
    // pass.
    if (FAVOURS_OPAQUE && vec4(colors[0].a, colors[1].a, colors[2].a, colors[3].a) == vec4(1.0)) {
        [[unroll]] for (int i = 0; i < PIXELS; i++) {
            emit(pixel_index(i), vec4(colors[i].rgb, 1.0), vec4(colors[i].rgb, 1.0));
        }
    } else {
        [[unroll]] for (int i = 0; i < emit_count(PIXELS); i++) emit(pixel_index(i), colors[i], colors[i]);
    }
}
