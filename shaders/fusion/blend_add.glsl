/* vkfx
[data]
weights = "vec3[2]"
altered = "Rare"
*/
// As `blend.glsl`, for an effect whose own mode is `add`.

#include "include/blend.glsl"

vec4 effect(Params p, vec4 layer, Pixel pixel) {
    vec4 own = pixel.previous + layer;
    return with_alpha_capped(VKFX_USUAL ? own : blended(pixel.previous, layer, p.weights));
}
