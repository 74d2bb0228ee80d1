/* vkfx
images = ["source"]
*/
// Keeps the picture for the next frame's reprojection. Alpha tells it from a history that is still empty.

#include "debug_compress.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D source) {
    return vec4(debug_compress(finite(fetch(source, pixel.index)).rgb), 1.0);
}
