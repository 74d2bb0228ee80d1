/* vkfx
cost = 24
*/
// From sRGB values to linear light, with straight alpha.

vec4 effect(Params p, vec4 color, Pixel pixel) { return vec4(srgb_to_linear(color.rgb), color.a); }
