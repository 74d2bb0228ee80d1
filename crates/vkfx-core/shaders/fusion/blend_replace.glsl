/* vkfx
cost = 2

[data]
weights = "vec3[2]"
altered = "Rare"
*/
// As `blend.glsl`, for an effect whose own mode is `replace`.

#include "include/blend.glsl"

vec4 effect(Params p, vec4 layer, Pixel pixel) {
    [[dont_flatten]] if (p.altered) layer = blended(pixel.previous, layer, p.weights);
    return with_alpha_capped(layer);
}
