/* vkfx */
// For a mask that has one channel.

vec4 effect(Params p, vec4 color, Pixel pixel) { return vec4(color.rrr, 1.0); }
