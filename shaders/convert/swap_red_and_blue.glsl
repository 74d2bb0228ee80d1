/* vkfx */
// For a copy into an image that has blue first.

vec4 effect(Params p, vec4 color, Pixel pixel) { return color.bgra; }
