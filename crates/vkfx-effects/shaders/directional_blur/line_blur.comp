/* vkfx
fused = true
images = ["source"]
tile = ["STRETCH", "LINES - 1"]

[data]
source_size = "vec2"  # all are as in `line_means.comp`, with one pixel for a cell
edge = "int"
steep = "bool"
slope = "float"
reach = "int"         # from 5 to MAX_REACH
end_weights = "vec2"
gain = "float"

[sizes]
threads = 128
stretch = 96
lines = 8
max_reach = 15

[variants]
full_precision = "precision"
*/
// A line that is too long for a tap in each column, and too short for cells of more than a pixel.
//
// The means would fill a grid as large as the picture. So they stay in shared memory, and the workgroup that finds
// them also draws the pixels that lie between its lines.

layout(local_size_x = THREADS) in;

#include "line_taps.glsl"
#include "line_windows.glsl"

const int SEGMENTS = THREADS / LINES;

// The first pixel row at or below the point where line 0 crosses a column.
int first_row(int column) { return int(ceil(p.slope * float(column))); }

void main() {
    // The groups of one stretch start from the first line that enters the picture anywhere along it.
    ivec2 size = p.steep ? output_size().yx : output_size();
    int first = int(gl_WorkGroupID.x) * STRETCH, last = min(first + STRETCH, size.x) - 1;
    int line = int(gl_WorkGroupID.y) * TILE_HEIGHT + lane - max(first_row(first), first_row(last));

    [[unroll]] for (int done = 0; done < GATHERED; done += 4) {
        int cell = segment * GATHERED + done;
        vec4 coverage;
        mat4 taps = sample_line(line, first - LEAD + cell, coverage);
        [[unroll]] for (int i = 0; i < 4; i++) tile_store(place_of(cell + i), coverage[i] * taps[i]);
    }
    barrier();
    vec4 means_at[OUTPUTS];
    window_means(LEAD + segment * OUTPUTS, means_at);
    barrier();
    [[unroll]] for (int i = 0; i < OUTPUTS; i++) tile_store((segment * OUTPUTS + i) * LINES + lane, means_at[i]);
    barrier();

    // Neighbouring threads take neighbouring columns here, so that they write the picture in blocks.
    if (lane == LINES - 1) return;
    [[unroll]] for (int i = 0; i < emit_count(OUTPUTS); i++) {
        int cell = segment + i * SEGMENTS, column = first + cell, place = cell * LINES + lane;
        float onward = float(first_row(column)) - p.slope * float(column);
        ivec2 at = ivec2(column, line + first_row(column));
        if (is_inside(at, size)) emit(p.steep ? at.yx : at, mix(tile_load(place), tile_load(place + 1), onward));
    }
}
