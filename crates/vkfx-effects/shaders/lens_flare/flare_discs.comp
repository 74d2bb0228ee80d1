/* vkfx
images = ["source"]
outputs = ["target"]

[data]
radius = "float"  # in cells; beyond about 7 the separate taps would show
*/
// Spreads each cell over a disc.

layout(local_size_x = 16, local_size_y = 8) in;

#include "include/columns.glsl"
#include "include/sunflower.glsl"

const int TAPS = 48;

void main() {
    ivec2 index = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) + place_in_columns(4u);
    if (!is_inside(index, output_size())) return;
    vec3 sum = vec3(0.0);
    [[unroll]] for (int i = 0; i < TAPS; i++) {
        vec2 position = vec2(index) + 0.5 + p.radius * sunflower_seed(i, TAPS);
        sum += sample_clamped(source, position, vec2(output_size())).rgb;
    }
    imageStore(target, index, storable(vec4(sum / float(TAPS), 0.0)));
}
