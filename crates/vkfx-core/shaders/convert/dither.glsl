/* vkfx
[data]
top_code = "float"
*/
// Dithers to the target's integer codes, so that the mean over a few pixels preserves the value.

// The R2 sequence in 32-bit fixed point. It is as even along rows and columns as over areas, and
// the same on every GPU.
float dither_threshold(uvec2 index) {
    return float(index.x * 3242174889u + index.y * 2447445414u) / 4294967296.0;
}

vec4 effect(Params p, vec4 color, Pixel pixel) {
    // Values this near a code become that code, so that flat colours stay flat.
    const float snap = 0.1;
    float threshold = clamp(dither_threshold(uvec2(pixel.index)), snap, 1.0 - snap);
    return vec4(floor(color.rgb * p.top_code + threshold) / p.top_code, color.a);
}
