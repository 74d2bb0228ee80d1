/* vkfx
images = ["source"]
outputs = ["target"]
tile = ["THREADS / SLOTS - (INTERVALS - 1)", "HEIGHT == 1 ? 2 : 8 - 2 * FULL_PRECISION"]
loads = { source = 2 }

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
// Downsamples a picture, as `reduction.glsl` describes.

const int SOURCE_ROWS = (TILE_HEIGHT + INTERVALS - 1) * SLOTS;
const int COLUMN_WEIGHTS = SOURCE_ROWS;

layout(local_size_x = THREADS) in;

#include "source.glsl"

vec4 finite_texel(ivec2 index) { return fetch_finite_source(index); }

#include "reduction.glsl"

// The fast path for one column. Returns false if the column holds NaN or infinity.
//
// It is fastest unrolled, with no store before the end, so that all of a thread's loads are in flight at once.
// But with steps in the loads that is too much code, and the driver may refuse. And a short tile's source is so
// small that fetching the instructions takes longest. So each interval fetches the next one's texels, and keeps
// only the sums that it contributes to, which works as a loop too.
bool reduce_column(int column, int x) {
    const int COUNT = TILE_HEIGHT + INTERVALS - 1;
    const bool COMPACT = LOADS_HAVE_STEPS || HEIGHT == 1;
    vec4 texels[SLOTS], cells[TILE_HEIGHT], probe = vec4(0.0);
    mat4 sums = mat4(0.0);
    [[unroll]] for (int slot = 0; slot < SLOTS; slot++) texels[slot] = fetch(source, ivec2(x, source_rows[slot]));
    [[unroll]] for (int interval = 0; interval < (COMPACT && SLOTS > 4 ? kept_a_loop(COUNT) : COUNT); interval++) {
        sums = mat4(vec4(0.0), sums[0], sums[1], sums[2]);
        [[unroll]] for (int slot = 0; slot < SLOTS; slot++) {
            int i = interval * SLOTS + slot;
            sums += outerProduct(source_color(texels[slot], ivec2(x, source_rows[i])), tap_weights[i]);
            if (interval + 1 < COUNT) texels[slot] = fetch(source, ivec2(x, source_rows[i + SLOTS]));
        }
        int row = interval - (INTERVALS - 1);
        if (row < 0) continue;
        probe += sums[INTERVALS - 1];
        if (COMPACT) store_cell(column, row, sums[INTERVALS - 1]);
        else cells[row] = sums[INTERVALS - 1];
    }
    [[unroll]] for (int row = 0; row < TILE_HEIGHT; row++) {
        if (!COMPACT) store_cell(column, row, cells[row]);
    }
    return source_was_finite(probe);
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
