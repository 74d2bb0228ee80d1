/* vkfx
[data]
gain = "float"
*/
// Between the working space and scRGB, which differ only in what 1 means.

vec4 effect(Params p, vec4 color, Pixel pixel) { return vec4(color.rgb * p.gain, color.a); }
