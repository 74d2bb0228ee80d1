/* vkfx
images = ["grid"]
ignores_color = true

[data]
scale = "vec2"  # a position in the output lies at `position * scale + offset` in the grid
offset = "vec2"
*/
// As `enlarge.comp`. This is slower, but as a step it can join the pass that makes the picture under it.

#include "include/spline.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D grid) {
    return sample_spline(grid, pixel.position * p.scale + p.offset);
}
