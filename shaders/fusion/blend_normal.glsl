/* vkfx
[data]
weights = "vec3[2]"
altered = "Rare"
*/
// As `blend.glsl`, for an effect whose own mode is `normal`.

#include "include/blend.glsl"

vec4 effect(Params p, vec4 layer, Pixel pixel) {
    vec4 own = layer + (1.0 - layer.a) * pixel.previous;
    return with_alpha_capped(VKFX_USUAL ? own : blended(pixel.previous, layer, p.weights));
}
