/* vkfx
images = ["source"]
outputs = ["target"]
constants = ["full_precision"]

[data]
source_size = "ivec2"
edge = "int"
factor = "vec2"      # source pixels a cell: 1 to 8, and not always whole
apron = "int"        # cells before the one at the source's corner
tile_width = "int"   # cells a group
*/
// Shrinks a picture under a cubic B-spline, fetching each texel about once.
//
// Each thread streams down a source column. A row counts in four cells, so four running sums are
// enough, and the oldest is finished whenever the row passes a cell's centre. The group then
// filters those sums along their rows, out of shared memory.

const int THREADS = 128;
const int ROWS = 13 - 7 * FULL_PRECISION;
const int STRIDE = THREADS + 1;
const int TILE_PIXELS = ROWS * STRIDE;
// Loads in flight in each thread.
const int BATCH = 8;

layout(local_size_x = THREADS) in;

#include "edge.glsl"
#include "tile.glsl"
#include "include/spline.glsl"

// What every column needs to know of a source row.
shared vec4 row_weights[THREADS];
shared int row_sources[THREADS];  // twice the row to fetch, plus 1 if it finishes a sum
// Where the factor is not whole, weights do not add up to quite the same in every cell.
shared float row_gains[ROWS];

// The first source pixel whose centre is not before a cell's centre.
int first_pixel(int cell, float factor) {
    precise float centre = (float(cell) + 0.5) * factor - 0.5;
    return int(ceil(centre));
}

// Each thread describes one row. Between `first_pixel`s, and not by dividing, so that rounding
// cannot make rows disagree about the cell that they are in.
void describe_row(int thread, int first_row) {
    int row = first_row + thread;
    float position = (float(row) + 0.5) / p.factor.y - 0.5;
    int cell = int(floor(position));
    cell += int(first_pixel(cell + 1, p.factor.y) <= row) - int(first_pixel(cell, p.factor.y) > row);
    float coverage = float(edge_covers(row, p.source_size.y, p.edge));
    bool finishes = first_pixel(cell + 1, p.factor.y) == row + 1;
    row_weights[thread] = coverage * spline_weights(position - float(cell));
    row_sources[thread] = 2 * edge_source(row, p.source_size.y, p.edge) + int(finishes);
}

float total_weight(int cell, float factor) {
    float total = 0.0;
    for (int i = first_pixel(cell - 2, factor); i < first_pixel(cell + 2, factor); i++) {
        total += spline_weight((float(i) + 0.5) / factor - (float(cell) + 0.5));
    }
    return total;
}

void reduce_column(int thread, int column, int row_count) {
    int x = edge_source(column, p.source_size.x, p.edge);
    float coverage = float(edge_covers(column, p.source_size.x, p.edge));
    vec4 sums[4] = vec4[](vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
    int finished = -3;
    for (int first = 0; first < row_count; first += BATCH) {
        vec4 texels[BATCH];
        vec4 probe = vec4(0.0);
        [[unroll]] for (int i = 0; i < BATCH; i++) {
            texels[i] = fetch(source, ivec2(x, row_sources[first + i] >> 1));
            probe += texels[i];
        }
        [[dont_flatten]] if (!surely_within(probe, MAX_FLOAT)) {
            [[unroll]] for (int i = 0; i < BATCH; i++) texels[i] = finite(texels[i]);
        }
        [[unroll]] for (int i = 0; i < BATCH; i++) {
            [[unroll]] for (int k = 0; k < 4; k++) sums[k] += row_weights[first + i][k] * texels[i];
            [[dont_flatten]] if ((row_sources[first + i] & 1) != 0) {
                if (uint(finished) < uint(ROWS)) {
                    tile_store(finished * STRIDE + thread, sums[0] * (coverage * row_gains[finished]));
                }
                sums = vec4[](sums[1], sums[2], sums[3], vec4(0.0));
                finished++;
            }
        }
    }
}

vec4 reduce_row(int row, int cell, int first_column) {
    int first = first_pixel(cell - 2, p.factor.x);
    int end = min(first_pixel(cell + 2, p.factor.x), first_column + THREADS);
    float cell_step = 1.0 / p.factor.x;
    float offset = (float(first) + 0.5) * cell_step - (float(cell) + 0.5);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int x = first; x < end; x++, offset += cell_step) {
        sum += spline_weight(offset) * tile_load(row * STRIDE + x - first_column);
        total += spline_weight(offset);
    }
    return sum / total;
}

void main() {
    int thread = int(gl_LocalInvocationIndex);
    ivec2 first_output = ivec2(gl_WorkGroupID.xy) * ivec2(p.tile_width, ROWS);
    ivec2 extent = min(ivec2(p.tile_width, ROWS), output_size() - first_output);
    ivec2 first_cell = first_output - p.apron;
    int first_column = first_pixel(first_cell.x - 2, p.factor.x);
    int first_row = first_pixel(first_cell.y - 2, p.factor.y);

    describe_row(thread, first_row);
    if (thread < ROWS) row_gains[thread] = 1.0 / total_weight(first_cell.y + thread, p.factor.y);
    barrier();
    int row_count = min(first_pixel(first_cell.y + extent.y + 1, p.factor.y) - first_row, THREADS);
    reduce_column(thread, first_column + thread, row_count);
    barrier();
    for (int i = thread; i < extent.x * ROWS; i += THREADS) {
        ivec2 local = ivec2(i / ROWS, i % ROWS);
        if (local.y >= extent.y) continue;
        vec4 color = reduce_row(local.y, first_cell.x + local.x, first_column);
        imageStore(target, first_output + local, storable(color));
    }
}
