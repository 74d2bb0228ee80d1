/* vkfx
about = "A Gaussian blur, at nearly the same cost for every width."
custom = true
fused = true
images = ["source"]
# A taller tile would fetch fewer texels twice, but its registers would lower occupancy too far.
tile = ["(THREADS - 1 - 2 * RADIUS) / 16 * 16", "STEP == 1 ? 8 : FULL_PRECISION == 1 ? 12 : 8 * STEP"]
loads = { source = 3, input = 1 }

[params]
sigma = { type = "length", default = "1%", range = [0, 16384], about = "The standard deviation." }
sigma_y = { type = "length", range = [0, 16384], about = "The vertical standard deviation. If it is given, `sigma` is only the horizontal one. It cannot differ from `sigma` with a `map`." }
edge = { type = "choice", choices = ["mirror", "clamp", "transparent"], default = "mirror", about = "What lies beyond the picture's borders." }
map = { type = "map", about = "A picture, stretched to fit, whose luminance times alpha scales sigma for each pixel." }

[data]
source_size = "ivec2"
rule = "vec4"
origin = "ivec2"      # the source pixel under the first output pixel
weights = "vec2[13]"  # the horizontal (x) and vertical (y) weights, from the centre outwards
between = "vec4[6]"   # the weights that interpolate skipped rows; see `Rows::between`

[sizes]
threads = 128

[variants]
full_precision = "precision"
selection = ["all", "bright_pixels", "excess_light"]
# The first shape that fits is used, so the cheapest come first. The last is the fallback.
shape = [
    { radius = 3, step = 1 },
    { radius = 4, step = 1 },
    { radius = 5, step = 1 },
    { radius = 7, step = 1 },
    { radius = 9, step = 2 },
    { radius = 11, step = 2 },
    { radius = 12, step = 3 },
    { radius = 11, step = 1 },
]

[pipelines]
passes = [
    { shader = "reduce", selection = "all" },
    { shader = "blur", selection = "all" },
    { shader = "reduce_axis", unless_set = "map" },
    { shader = "stack", if_set = "map" },
]
layer = [
    { shader = "blur", selection = "all", unless_set = "map" },
    { shader = "enlarge", unless_set = "map" },
    { shader = "enlarge_axis", unless_set = "map" },
]
*/
// Both passes of a narrow Gaussian in one dispatch.
//
// Each thread filters down one column with its sums in registers, so a texel is fetched once for all the
// results that it contributes to. The workgroup transposes the tile through shared memory, and each thread
// filters along part of a row. A last trip through shared memory lets the threads store in 2D blocks, which
// is twice as fast as storing in lines.
//
// The wider Gaussians are bound by arithmetic, and are smooth enough to skip rows. The tile then holds one
// row for every STEP rows of the picture, and each output row is interpolated from STEP + 1 of them.

const int ROWS = STEP == 1 ? 8 : TILE_HEIGHT / STEP + STEP;
const int TAPS_DOWN = 2 * RADIUS + 2 - STEP;
const int SOURCE_ROWS = (ROWS - 1) * STEP + TAPS_DOWN;
const int SEGMENTS = THREADS / ROWS;
const int SPAN = (TILE_WIDTH + SEGMENTS - 1) / SEGMENTS;
// The stride is odd, so that the rows of one column lie in different shared memory banks.
const int STRIDE = TILE_WIDTH + 2 * RADIUS + 1;
// A row's last segment may run past its end.
const int TILE_PIXELS = ROWS * STRIDE + SEGMENTS * SPAN - TILE_WIDTH;
const int TILE_WORDS = 1 + FULL_PRECISION;

layout(local_size_x = THREADS) in;

#include "edge.glsl"
#include "source.glsl"
#include "tile.glsl"

shared int source_rows[SOURCE_ROWS];

float weight_down(int tap) { return p.weights[abs(2 * tap - (TAPS_DOWN - 1)) / 2].y; }

// The fast path for one column. Returns false if the column holds NaN or infinity.
bool blur_column(int column, int x) {
    vec4 sums[ROWS];
    [[unroll]] for (int row = 0; row < ROWS; row++) sums[row] = vec4(0.0);
    [[unroll]] for (int i = 0; i < SOURCE_ROWS; i++) {
        vec4 texel = fetch_source(ivec2(x, source_rows[i]));
        [[unroll]] for (int row = 0; row < ROWS; row++) {
            int tap = i - row * STEP;
            if (tap >= 0 && tap < TAPS_DOWN) sums[row] += weight_down(tap) * texel;
        }
    }
    [[unroll]] for (int row = 0; row < ROWS; row++) tile_store(row * STRIDE + column, sums[row]);
    // Every texel contributes to one of these three sums, so checking them checks the whole column.
    return source_was_finite(sums[0] + sums[ROWS / 2] + sums[ROWS - 1]);
}

// The slow path, for a column that holds NaN or infinity, or that crosses a transparent edge.
void blur_column_with_care(int column, int x, int top) {
    [[dont_unroll]] for (int row = 0; row < kept_a_loop(ROWS); row++) {
        vec4 sum = vec4(0.0);
        [[unroll]] for (int tap = 0; tap < TAPS_DOWN; tap++) {
            int i = row * STEP + tap;
            bool covered = edge_covers(top + i, p.source_size.y, p.edge);
            sum += (covered ? weight_down(tap) : 0.0) * fetch_finite_source(ivec2(x, source_rows[i]));
        }
        tile_store(row * STRIDE + column, sum);
    }
}

void blur_columns(int column, ivec2 corner) {
    int x = edge_source(corner.x + column, p.source_size.x, p.edge);
    bool rows_covered = edge_covers(corner.y, p.source_size.y, p.edge)
                     && edge_covers(corner.y + SOURCE_ROWS - 1, p.source_size.y, p.edge);
    if (!edge_covers(corner.x + column, p.source_size.x, p.edge)) {
        for (int row = 0; row < ROWS; row++) tile_store(row * STRIDE + column, vec4(0.0));
    } else if (!rows_covered || !blur_column(column, x)) {
        blur_column_with_care(column, x, corner.y);
    }
}

void blur_rows(int thread) {
    int segment = min(thread / ROWS, SEGMENTS - 1);
    int start = thread % ROWS * STRIDE + segment * SPAN;
    vec4 sums[SPAN];
    [[unroll]] for (int column = 0; column < SPAN; column++) sums[column] = vec4(0.0);
    [[unroll]] for (int i = 0; i < SPAN + 2 * RADIUS; i++) {
        vec4 texel = tile_load(start + i);
        [[unroll]] for (int column = 0; column < SPAN; column++) {
            int tap = abs(i - RADIUS - column);
            if (tap <= RADIUS) sums[column] += p.weights[tap].x * texel;
        }
    }
    barrier();
    if (thread >= ROWS * SEGMENTS) return;
    [[unroll]] for (int column = 0; column < SPAN; column++) tile_store(start + column, sums[column]);
}

void emit_rows(int thread, ivec2 first_output) {
    for (int i = 0; i < emit_count(SPAN); i++) {
        ivec2 local = ivec2(i * 16 + thread / 4 % 16, thread / 64 * 4 + thread % 4);
        emit(first_output + local, tile_load(local.y * STRIDE + local.x));
    }
}

// Writes the output when rows were skipped, by interpolating the tile's rows. Each thread takes every other
// row of a short run, so that neighbouring threads together store whole blocks.
void emit_between_rows(int thread, ivec2 first_output) {
    const int RUN = TILE_HEIGHT / 4;
    int odd = thread % 2, first_row = thread / 32 % 2 * 2 * RUN;
    [[dont_unroll]] for (int x = thread / 64 * 16 + thread / 2 % 16; x < TILE_WIDTH; x += 32) {
        int top = first_row / STEP * STRIDE + x;
        mat4 rows = mat4(0.0);
        [[unroll]] for (int k = 0; k <= STEP; k++) rows[k] = tile_load(top + k * STRIDE);
        // The phases take turns. In a loop that stays one, an index would move all the parameters to memory.
        mat3x4 phases = odd == 0 ? mat3x4(p.between[0], p.between[2], p.between[4])
                                 : mat3x4(p.between[1], p.between[3], p.between[5]);
        [[unroll]] for (int i = 0; i < emit_count(RUN); i++) {
            // Moving two output rows down may cross into the tile's next row. If so, slide the window.
            if (i > 0 && 2 * i % STEP < 2) {
                rows = mat4(rows[1], rows[2], rows[3], vec4(0.0));
                rows[STEP] = tile_load(top + (2 * i / STEP + STEP) * STRIDE);
            }
            vec4 color = STEP == 3 ? rows * phases[0] : mat3x4(rows) * phases[0].xyz;
            if (STEP == 3) phases = mat3x4(phases[1], phases[2], phases[0]);
            emit(first_output + ivec2(x, first_row + 2 * i + odd), color);
        }
    }
}

void main() {
    int thread = int(gl_LocalInvocationIndex);
    ivec2 first_output = ivec2(gl_WorkGroupID.xy) * ivec2(TILE_WIDTH, TILE_HEIGHT);
    ivec2 corner = first_output + p.origin - ivec2(RADIUS, RADIUS + STEP - 1);

    if (thread < SOURCE_ROWS) {
        source_rows[thread] = edge_source(corner.y + thread, p.source_size.y, p.edge);
    }
    barrier();
    if (thread < TILE_WIDTH + 2 * RADIUS) blur_columns(thread, corner);
    barrier();
    blur_rows(thread);
    barrier();
    if (STEP == 1) emit_rows(thread, first_output);
    else emit_between_rows(thread, first_output);
}
