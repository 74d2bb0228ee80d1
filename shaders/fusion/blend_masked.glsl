/* vkfx
images = ["mask"]

[data]
weights = "vec3[2]"
mask_size = "vec2"
*/
// Combines an effect's layer with the colour that the effect was given, where a mask lets it.

#include "include/blend.glsl"

vec4 effect(Params p, vec4 layer, Pixel pixel, sampler2D mask) {
    vec4 stored = sample_finite(mask, pixel.uv * p.mask_size, p.mask_size);
    float coverage = clamp(luminance(stored.rgb) * stored.a, 0.0, 1.0);
    return with_alpha_capped(mix(pixel.previous, blended(pixel.previous, layer, p.weights), coverage));
}
