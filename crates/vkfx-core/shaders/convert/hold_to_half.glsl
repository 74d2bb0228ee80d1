/* vkfx
cost = 16
*/
// Clamps 32-bit floats to the range of half floats.

vec4 effect(Params p, vec4 color, Pixel pixel) { return clamp(color, -MAX_HALF, MAX_HALF); }
