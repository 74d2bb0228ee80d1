/* vkfx
images = ["source"]
outputs = ["target"]
tile = ["THREADS / SLOTS - (INTERVALS - 1)", "8 - 4 * FULL_PRECISION"]

[data]
source_size = "ivec2"
edge = "int"
rule = "vec4"
factor = "vec2"  # source pixels per cell: from 1 to SLOTS, and not always an integer
apron = "int"    # extra cells on each side of the target, outside the source

[sizes]
threads = 128
intervals = 4  # the spline spans four intervals between cell centres

[variants]
full_precision = "precision"
selection = ["all", "bright_pixels", "excess_light"]
slots = [2, 3, 4, 8]  # the factor, rounded up
*/
// Downsamples a picture with a cubic B-spline, fetching each texel about once.
//
// Each thread filters down one source column into shared memory, and then along part of a row. Every
// interval between cell centres is given SLOTS source pixels, padded with zero weights if it has fewer. The
// loops are then the same for any factor, so they unroll and all of a thread's loads are in flight at once.

const int SOURCE_ROWS = (TILE_HEIGHT + INTERVALS - 1) * SLOTS;
const int SPAN = (TILE_WIDTH * TILE_HEIGHT + THREADS - 1) / THREADS;
const int STRIDE = THREADS + 1;
const int TILE_PIXELS = TILE_HEIGHT * STRIDE;

layout(local_size_x = THREADS) in;

#include "edge.glsl"
#include "source.glsl"
#include "tile.glsl"
#include "include/spline.glsl"

// A source row or column, and its weights in the four cells that it contributes to, last cell first.
struct Tap {
    int source;
    vec4 weights;
};

shared vec4 column_weights[THREADS];
shared vec4 row_weights[SOURCE_ROWS];
shared int source_rows[SOURCE_ROWS];
shared float row_gains[TILE_HEIGHT];

// The first source pixel whose centre is not before a cell's centre.
int first_pixel(int cell, float factor) {
    precise float centre = (float(cell) + 0.5) * factor - 0.5;
    return int(ceil(centre));
}

Tap tap(int slot, int first_cell, float factor, int count) {
    int cell = first_cell - 2 + slot / SLOTS;
    int pixel = first_pixel(cell, factor) + slot % SLOTS;
    bool counts = pixel < first_pixel(cell + 1, factor) && edge_covers(pixel, count, p.edge);
    vec4 weights = spline_weights((float(pixel) + 0.5) / factor - (float(cell) + 0.5));
    return Tap(edge_source(pixel, count, p.edge), counts ? weights.wzyx : vec4(0.0));
}

// The factor that normalises a cell. With a fractional `factor`, the sum of the weights varies slightly
// from cell to cell, so each cell is divided by its own sum. Beside a transparent edge some weights are
// left out on purpose, so that mode divides by the nominal sum instead.
float gain(float total_weight, float factor) {
    return 1.0 / (p.edge == BLUR_EDGE_TRANSPARENT ? factor : total_weight);
}

float row_gain(int row) {
    float total = 0.0;
    [[unroll]] for (int i = 0; i < INTERVALS * SLOTS; i++) total += row_weights[row * SLOTS + i][i / SLOTS];
    return gain(total, p.factor.y);
}

// The fast path for one column. Returns false if the column holds NaN or infinity.
bool reduce_column(int column, int x) {
    vec4 sums[TILE_HEIGHT];
    vec4 probe = vec4(0.0);
    [[unroll]] for (int row = 0; row < TILE_HEIGHT; row++) sums[row] = vec4(0.0);
    [[unroll]] for (int i = 0; i < SOURCE_ROWS; i++) {
        vec4 texel = fetch_source(ivec2(x, source_rows[i]));
        vec4 weights = row_weights[i];
        [[unroll]] for (int k = 0; k < INTERVALS; k++) {
            int row = i / SLOTS - k;
            if (row >= 0 && row < TILE_HEIGHT) sums[row] += weights[k] * texel;
        }
    }
    [[unroll]] for (int row = 0; row < TILE_HEIGHT; row++) {
        tile_store(row * STRIDE + column, sums[row] * row_gains[row]);
        if (row % (INTERVALS - 1) == 0 || row == TILE_HEIGHT - 1) probe += sums[row];
    }
    return surely_within(probe, MAX_FLOAT);
}

// The slow path, for a column that holds NaN or infinity.
void reduce_column_with_care(int column, int x) {
    [[dont_unroll]] for (int row = 0; row < kept_a_loop(TILE_HEIGHT); row++) {
        vec4 sum = vec4(0.0);
        [[dont_unroll]] for (int i = 0; i < kept_a_loop(INTERVALS * SLOTS); i++) {
            int slot = row * SLOTS + i;
            sum += row_weights[slot][i / SLOTS] * fetch_finite_source(ivec2(x, source_rows[slot]));
        }
        tile_store(row * STRIDE + column, sum * row_gains[row]);
    }
}

void reduce_row(int row, int first, ivec2 first_output) {
    vec4 sums[SPAN];
    float totals[SPAN];
    [[unroll]] for (int cell = 0; cell < SPAN; cell++) {
        sums[cell] = vec4(0.0);
        totals[cell] = 0.0;
    }
    [[unroll]] for (int i = 0; i < (SPAN + INTERVALS - 1) * SLOTS; i++) {
        int column = min(first * SLOTS + i, THREADS - 1);
        vec4 texel = tile_load(row * STRIDE + column);
        vec4 weights = column_weights[column];
        [[unroll]] for (int k = 0; k < INTERVALS; k++) {
            int cell = i / SLOTS - k;
            if (cell < 0 || cell >= SPAN) continue;
            sums[cell] += weights[k] * texel;
            totals[cell] += weights[k];
        }
    }
    [[unroll]] for (int cell = 0; cell < SPAN; cell++) {
        ivec2 index = first_output + ivec2(first + cell, row);
        vec4 color = storable(sums[cell] * gain(totals[cell], p.factor.x));
        if (first + cell < TILE_WIDTH && is_inside(index, output_size())) imageStore(target, index, color);
    }
}

void main() {
    int thread = int(gl_LocalInvocationIndex);
    ivec2 first_output = ivec2(gl_WorkGroupID.xy) * ivec2(TILE_WIDTH, TILE_HEIGHT);
    ivec2 first_cell = first_output - p.apron;

    Tap column = tap(thread, first_cell.x, p.factor.x, p.source_size.x);
    column_weights[thread] = column.weights;
    if (thread < SOURCE_ROWS) {
        Tap row = tap(thread, first_cell.y, p.factor.y, p.source_size.y);
        source_rows[thread] = row.source;
        row_weights[thread] = row.weights;
    }
    barrier();
    if (thread < TILE_HEIGHT) row_gains[thread] = row_gain(thread);
    barrier();
    if (!reduce_column(thread, column.source)) reduce_column_with_care(thread, column.source);
    barrier();
    int first = thread / TILE_HEIGHT * SPAN;
    if (first < TILE_WIDTH) reduce_row(thread % TILE_HEIGHT, first, first_output);
}
