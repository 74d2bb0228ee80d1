/* vkfx
about = "Lays a soft shadow under what is drawn on a transparent picture. An opaque picture hides its own shadow."
custom = true
images = ["blurred"]

[params]
distance = { type = "length", default = "1.5%", range = [0, 16384], about = "How far the shadow falls." }
angle = { type = "float", default = 60, range = [-360, 360], about = "Which way it falls, in degrees: 0 is to the right, and 90 is down." }
sigma = { type = "length", default = "1%", range = [0, 16384], about = "The standard deviation of its blur. At 0 it is hard." }
color = { type = "color", default = "#000000b0", about = "Its colour. The alpha is its strength." }

[data]
is_reduced = "bool"  # if not, `blurred` has a cell for each pixel
scale = "vec2"       # a pixel's shadow lies at `position * scale + offset` in `blurred`
offset = "vec2"
size = "vec2"        # the size of `blurred`; a reduced shadow fades out two cells from its borders

[pipelines]
passes = [{ shader = "reduce", selection = "all" }, { shader = "blur", selection = "all" }]
*/
// A narrow shadow is blurred at full size and then looked up, which takes about as long as three copies of
// the picture.

#include "include/spline.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D blurred) {
    [[dont_flatten]] if (color.a >= 1.0) return color;
    vec2 position = pixel.position * p.scale + p.offset;
    float shadow;
    [[dont_flatten]] if (p.is_reduced) shadow = sample_spline(blurred, clamp(position, vec2(2.0), p.size - 2.0)).a;
    else shadow = sample_clamped(blurred, position, p.size).a;
    return color + (1.0 - color.a) * clamp(shadow, 0.0, 1.0) * p.color;
}
