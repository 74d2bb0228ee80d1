/* vkfx */
// Expands a single-channel mask to opaque grey.

vec4 effect(Params p, vec4 color, Pixel pixel) { return vec4(color.rrr, 1.0); }
