/* vkfx */
// Swaps red and blue, before a raw copy into a BGRA image.

vec4 effect(Params p, vec4 color, Pixel pixel) { return color.bgra; }
