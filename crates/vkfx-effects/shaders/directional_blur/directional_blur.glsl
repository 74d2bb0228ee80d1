/* vkfx
about = "Averages along a straight line centred on each pixel, as a moving camera does, at nearly the same cost for every length."
custom = true
ignores_color = true
images = ["source"]

[params]
length = { type = "length", default = "4%", range = [0, 16384], about = "The line's length, from end to end." }
angle = { type = "float", default = 0, range = [-36000, 36000], about = "The line's direction, in degrees clockwise from the right." }
edge = { type = "choice", choices = ["mirror", "clamp", "transparent"], default = "mirror", about = "What lies beyond the picture's borders." }

[data]
stride = "vec2"    # from one pixel column that the line crosses to the next
reach = "int"      # the columns on each side
centre_weight = "float"
weights = "vec4"   # of the columns 1 to 4 on each side

[sizes]
max_reach = 4

[pipelines]
passes = ["line_sums", "line_means"]
layer = ["directional_blur", "line_blur", "line_lookup"]
*/
// A short line, with a tap in each pixel column that it crosses. Longer ones use `line_blur.comp` or `line_means.comp`.

#include "blur/edge_taps.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D source) {
    vec4 sum = p.centre_weight * finite(fetch(source, pixel.index)), weights = p.weights;
    [[dont_unroll]] for (int k = 1; k <= p.reach; k += 2, weights = weights.zwxy) {
        vec4 along = vec4(k, k + 1, -k, -k - 1);
        vec4 x = pixel.position.x + along * p.stride.x, y = pixel.position.y + along * p.stride.y;
        sum += sum_four_with_edge(source, x, y, weights.xyxy, pixel.size, p.edge);
    }
    return sum;
}
