/* vkfx
images = ["source"]
outputs = ["target"]
tile = ["THREADS / SLOTS - (INTERVALS - 1)", "HEIGHT == 1 ? 2 : 8 - 4 * FULL_PRECISION"]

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
# A short tile fetches each texel more often. But a small source is then spread over more of the GPU.
height = ["tall", "short"]
*/
// Downsamples a picture, as `reduction.glsl` describes. The loop down a column is unrolled, so that all of a
// thread's loads are in flight at once.

const int SOURCE_ROWS = (TILE_HEIGHT + INTERVALS - 1) * SLOTS;
const int COLUMN_WEIGHTS = SOURCE_ROWS;

layout(local_size_x = THREADS) in;

#include "source.glsl"

vec4 finite_texel(ivec2 index) { return fetch_finite_source(index); }

#include "reduction.glsl"

// The fast path for one column. Returns false if the column holds NaN or infinity.
bool reduce_column(int column, int x) {
    vec4 sums[TILE_HEIGHT];
    vec4 probe = vec4(0.0);
    [[unroll]] for (int row = 0; row < TILE_HEIGHT; row++) sums[row] = vec4(0.0);
    [[unroll]] for (int i = 0; i < SOURCE_ROWS; i++) {
        vec4 texel = fetch_source(ivec2(x, source_rows[i]));
        vec4 weights = tap_weights[i];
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

void main() {
    int thread = int(gl_LocalInvocationIndex);
    ivec2 first_output = ivec2(gl_WorkGroupID.xy) * ivec2(TILE_WIDTH, TILE_HEIGHT);
    ivec2 first_cell = first_output - p.apron;

    Tap column = tap(thread, first_cell.x, p.factor.x, p.source_size.x);
    tap_weights[COLUMN_WEIGHTS + thread] = column.weights;
    share_rows(thread, first_cell.y);
    if (!reduce_column(thread, column.source)) reduce_column_with_care(thread, column.source);
    barrier();
    reduce_rows(thread, first_output);
}
