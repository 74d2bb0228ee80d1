/* vkfx
cost = 8
*/
// From premultiplied to straight alpha.

vec4 effect(Params p, vec4 color, Pixel pixel) { return unpremultiplied(color); }
