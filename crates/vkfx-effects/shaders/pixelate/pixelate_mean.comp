/* vkfx
images = ["source"]
outputs = ["means"]
loads = { source = 1 }

[data]
size = "ivec2"  # of the source
run = "ivec2"   # the pixels that become one: a column or a row
*/
// Averages along one axis. With a pass for each axis, a thread reads only one side of a square, not its
// area.

layout(local_size_x = 16, local_size_y = 8) in;

#include "include/columns.glsl"

void main() {
    ivec2 index = p.run.x > 1 ? index_by_columns() : ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    ivec2 first = index * p.run, run = min(p.run, p.size - first), along = min(run - 1, 1);
    int count = run.x * run.y;
    vec4 mean = vec4(0.0);
    // Keep several loads in flight, which is needed to reach full memory bandwidth.
    for (int i = 0; i < count; i += 4) {
        [[unroll]] for (int k = 0; k < 4; k++) {
            float weight = i + k < count ? 1.0 / float(count) : 0.0;
            ivec2 at = first + min(i + k, count - 1) * along;
            mean += weight * loaded(finite(fetch(source, at)), at, p.size);
        }
    }
    imageStore(means, index, storable(mean));
}
