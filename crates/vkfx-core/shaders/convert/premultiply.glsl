/* vkfx
cost = 3
*/
// From straight to premultiplied alpha.

vec4 effect(Params p, vec4 color, Pixel pixel) { return premultiplied(color); }
