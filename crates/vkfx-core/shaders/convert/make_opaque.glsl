/* vkfx
cost = 0
*/
// Ignores the alpha of an input, and puts an output over black.

vec4 effect(Params p, vec4 color, Pixel pixel) { return vec4(color.rgb, 1.0); }
