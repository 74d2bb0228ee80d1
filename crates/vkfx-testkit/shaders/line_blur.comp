/* vkfx
images = ["source", "base?"]
outputs = ["target"]

[data]
source_size = "vec2"
scale = "vec2"
centre = "float"   # the weight of the pixel itself
taps = "vec3[6]"   # an offset and a weight for each pair of pixels on one side

[variants]
added = "bool"
pairs = [1, 2, 3, 4, 5, 6]
*/
// One pass of a separable Gaussian, which lets the bilinear filter take two pixels a tap.

#include "filter_pass.glsl"

vec4 filtered(vec2 centre) {
    vec4 sum = p.centre * sample_inside(source, centre);
    [[unroll]] for (int i = 0; i < PAIRS; i++) {
        sum += p.taps[i].z * (tap(centre - p.taps[i].xy) + tap(centre + p.taps[i].xy));
    }
    return sum;
}
