/* vkfx
images = ["drawn"]
ignores_color = true

[data]
linear = "bool"
upside_down = "bool"
opaque = "bool"
straight = "bool"
*/
// From what another engine's shader drew to a working colour.

#include "source_engine.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D drawn) {
    vec4 layer = covering(fetch_drawn(drawn, pixel, p.upside_down), p.opaque, p.straight);
    return premultiplied_in_space(layer, p.linear, linear_space());
}
