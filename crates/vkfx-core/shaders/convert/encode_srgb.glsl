/* vkfx
cost = 24
*/
// From linear light to sRGB values, with straight alpha.

vec4 effect(Params p, vec4 color, Pixel pixel) { return vec4(linear_to_srgb(color.rgb), color.a); }
