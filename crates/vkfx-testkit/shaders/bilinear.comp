/* vkfx
images = ["source", "base?"]
outputs = ["target"]

[data]
source_size = "vec2"
scale = "vec2"

[variants]
added = "bool"
*/
// One bilinear tap, which halves a picture or enlarges it.

#include "filter_pass.glsl"

vec4 filtered(vec2 centre) {
    return sample_clamped(source, centre, p.source_size);
}
