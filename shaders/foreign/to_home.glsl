/* vkfx
[data]
linear = "bool"
snap = "float"
*/
// From a working colour to what another engine's texture would hold.

#include "home.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel) {
    return snapped(in_space(unpremultiplied(color), linear_space(), p.linear), p.snap);
}
