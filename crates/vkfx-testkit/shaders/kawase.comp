/* vkfx
images = ["source", "base?"]
outputs = ["target"]

[data]
source_size = "vec2"
scale = "vec2"
spread = "float"  # in the source's pixels

[variants]
added = "bool"
enlarges = "bool"
*/
// One level of the dual Kawase blur: five taps on the way down, and eight on the way up.

#include "filter_pass.glsl"

vec4 filtered(vec2 centre) {
    vec2 d = vec2(p.spread, -p.spread), across = vec2(2.0 * p.spread, 0.0);
    vec4 corners = tap(centre - d.xx) + tap(centre - d) + tap(centre + d) + tap(centre + d.xx);
    if (ENLARGES == 0) return (corners + 4.0 * tap(centre)) / 8.0;
    vec4 sides = tap(centre - across) + tap(centre + across) + tap(centre - across.yx) + tap(centre + across.yx);
    return (2.0 * corners + sides) / 12.0;
}
