/* vkfx
cost = 3

[data]
gain = "float"
*/
// Scales between the working space and scRGB, which differ only in the brightness that 1 stands for.

vec4 effect(Params p, vec4 color, Pixel pixel) { return vec4(color.rgb * p.gain, color.a); }
