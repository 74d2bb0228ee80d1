/* vkfx
images = ["source"]
outputs = ["sums"]
tile = [32, 4]

[data]
source_size = "vec2"  # all are as in `line_means.comp`
edge = "int"
steep = "bool"
slope = "float"
cell_log2 = "int"
cells = "int"
margin = "int"
period = "int"
reach = "int"

[sizes]
fold = 4  # the lines in a row of `sums`
*/
// Averages the picture into long cells, for `line_means.comp`. That kernel's threads each gather several cells, so
// with long ones there would be too few threads to keep the memory busy. Here each takes one cell of one line.

layout(local_size_x = TILE_WIDTH, local_size_y = TILE_HEIGHT) in;

#include "line_cells.glsl"

void main() {
    int place = int(gl_GlobalInvocationID.x), cell = int(gl_GlobalInvocationID.y) - p.reach - 1;
    ivec2 lines = summed_lines(cell);
    int line = lines.x + place, size = 1 << p.cell_log2;
    if (line >= lines.y) return;

    vec4 own = vec4(0.0), next = vec4(0.0);
    [[dont_unroll]] for (int done = 0; done < size; done += 4) {
        vec4 coverage;
        mat4 taps = sample_line(line, cell * size + done, coverage);
        [[unroll]] for (int i = 0; i < 4; i++) share_out(taps[i], coverage[i], done + i, own, next);
    }
    ivec2 texel = texel_of_sum(cell, place);
    imageStore(sums, texel, storable(own));
    imageStore(sums, texel + ivec2(1, 0), storable(next));
}
