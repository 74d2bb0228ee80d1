/* vkfx
images = ["source"]  # the picture, or its sums
outputs = ["means"]
tile = ["STRETCH", "LINES"]

[data]
source_size = "vec2"
edge = "int"
steep = "bool"        # whether the lines' x is the picture's y
slope = "float"       # of the lines, from -1 to 1
cell_log2 = "int"
cells = "int"         # along each line, within the picture
margin = "int"        # the rows above the picture, and below it, whose means the pixels need
period = "int"        # the picture's rows and both margins
reach = "int"         # the window's cells on each side of its centre, from 8 to MAX_REACH
end_weights = "vec2"  # of the last but one and the last of those, where all others have 1
gain = "float"        # 1 over the sum of the weights

[sizes]
threads = 128
stretch = 96  # the means that a workgroup finds along each line
lines = 8
max_reach = 15
fold = 4      # as in `line_sums.comp`

[variants]
full_precision = "precision"
is_summed = "bool"
*/
// The moving mean along parallel lines, at every cell of each. `directional_blur.rs` describes the grid.
//
// A workgroup takes a stretch of a few lines. Its threads first average the picture into cells, in shared
// memory, and then sum a window of those for each result. So the picture is read about once, whatever the
// window's length. Long cells come ready from `line_sums.comp`.

layout(local_size_x = THREADS) in;

#include "line_cells.glsl"
#include "line_windows.glsl"

// Whether any pixel needs the line's mean at a cell from `first` to `last`.
bool is_needed(int line, int first, int last) {
    ivec2 lines = needed_lines(first, last);
    return line >= lines.x && line < lines.y;
}

// Stores the thread's cells, of which `first` is the first in the grid. Returns what the next thread's first cell lacks.
vec4 gather_pixels(int line, int first) {
    int size = 1 << p.cell_log2;
    vec4 own = vec4(0.0), next = vec4(0.0);
    [[dont_unroll]] for (int done = 0; done < GATHERED * size; done += 4) {
        vec4 coverage;
        mat4 taps = sample_line(line, first * size + done, coverage);
        [[unroll]] for (int i = 0; i < 4; i++) {
            int within = done + i & size - 1;
            share_out(taps[i], coverage[i], within, own, next);
            [[dont_flatten]] if (within == size - 1) {
                tile_store(place_of(segment * GATHERED + (done + i >> p.cell_log2)), own);
                own = next;
                next = vec4(0.0);
            }
        }
    }
    return own;
}

// The same from `line_sums.comp`'s result. A cell that has no sums is in no needed window, so any texel stands in for it.
vec4 gather_sums(int line, int first) {
    vec4 spare = vec4(0.0);
    [[unroll]] for (int i = 0; i < GATHERED; i++) {
        ivec2 lines = summed_lines(first + i);
        ivec2 texel = line >= lines.x && line < lines.y ? texel_of_sum(first + i, line - lines.x) : ivec2(0);
        tile_store(place_of(segment * GATHERED + i), spare + fetch(source, texel));
        spare = fetch(source, texel + ivec2(1, 0));
    }
    return spare;
}

void main() {
    // The groups of one stretch start from the first line that enters the margin anywhere along it.
    int first = int(gl_WorkGroupID.x) * TILE_WIDTH, last = min(first + TILE_WIDTH, p.cells) - 1;
    int line = int(gl_WorkGroupID.y) * LINES + lane + needed_lines(first, last).x;

    int own = first - LEAD + segment * GATHERED;
    // The spare cell at the end is for the next thread.
    bool gathers = is_needed(line, max(own - p.reach, first), min(own + GATHERED + p.reach, last));
    vec4 spare = vec4(0.0);
    if (gathers) spare = IS_SUMMED != 0 ? gather_sums(line, own) : gather_pixels(line, own);
    barrier();
    int place = place_of((segment + 1) * GATHERED);
    if (gathers && (segment + 1) * GATHERED < CELLS) tile_store(place, tile_load(place) + spare);
    barrier();

    int cell = first + segment * OUTPUTS;
    if (cell > last || !is_needed(line, cell, cell + OUTPUTS - 1)) return;
    vec4 means_at[OUTPUTS];
    window_means(LEAD + segment * OUTPUTS, means_at);
    int row = int(mod(float(line) + 0.5, float(p.period)));
    [[unroll]] for (int i = 0; i < OUTPUTS; i++) {
        if (!is_needed(line, cell + i, cell + i)) continue;
        vec4 mean = storable(means_at[i]);
        imageStore(means, ivec2(cell + i, row), mean);
        if (row + p.period < output_size().y) imageStore(means, ivec2(cell + i, row + p.period), mean);
    }
}
