/* vkfx
images = ["source"]
outputs = ["target"]

[data]
radius = "float"  # in cells; beyond about 7 the separate taps would show
*/
// Spreads each cell over a disc.

#include "include/sunflower.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

const int TAPS = 48;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec3 sum = vec3(0.0);
    [[unroll]] for (int i = 0; i < TAPS; i++) {
        vec2 position = vec2(index) + 0.5 + p.radius * sunflower_seed(i, TAPS);
        sum += sample_clamped(source, position, vec2(output_size())).rgb;
    }
    imageStore(target, index, storable(vec4(sum / float(TAPS), 0.0)));
}
