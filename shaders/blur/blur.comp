/* vkfx
about = "A Gaussian blur, at nearly the same cost for every width."
custom = true
fused = true
images = ["source"]
constants = ["full_precision", "selection", "radius", "halved"]

[params]
sigma = { type = "length", default = "1%", range = [0, 16384], about = "The standard deviation." }
edge = { type = "choice", choices = ["mirror", "clamp", "transparent"], default = "mirror", about = "What lies beyond the picture's borders." }
map = { type = "map", about = "A picture, stretched to fit, whose luminance times alpha scales sigma for each pixel." }

[data]
source_size = "ivec2"
rule = "vec3"
origin = "ivec2"      # the source pixel under the first output pixel
weights = "vec2[12]"  # across and down, from the centre outwards
between = "vec3"      # of the three nearest rows, where they are halved
*/
// Both passes of a narrow Gaussian in one dispatch.
//
// Each thread slides down a column with its results in registers, so a texel is fetched once for
// all the results that it counts in. The group turns the tile round in shared memory, and each
// thread slides along part of a row. A last turn lets them store in blocks, which is twice as fast
// as storing in lines.
//
// The wider of these Gaussians are bound by arithmetic, and smooth enough to be HALVED: the tile
// then has one row between each pair of the picture's, and the last turn interpolates.

const int THREADS = 128;
// More rows would fetch less, but their registers would leave room for too few groups.
const int ROWS = 8 + HALVED * (2 - 4 * FULL_PRECISION);
const int OUTPUT_ROWS = ROWS + HALVED * (ROWS - 4);
const int TAPS_DOWN = 2 * RADIUS + 1 - HALVED;
const int SOURCE_ROWS = ((ROWS - 1) << HALVED) + TAPS_DOWN;
const int WIDTH = (THREADS - 1 - 2 * RADIUS) / 16 * 16;
const int SEGMENTS = 16 - 4 * HALVED;
const int SPAN = WIDTH / SEGMENTS;
// Odd, so that the rows of one column lie in different banks.
const int STRIDE = WIDTH + 2 * RADIUS + 1;
const int TILE_PIXELS = ROWS * STRIDE;

layout(local_size_x = THREADS) in;

#include "edge.glsl"
#include "source.glsl"
#include "tile.glsl"

shared int source_rows[SOURCE_ROWS];

float weight_down(int tap) { return p.weights[abs(2 * tap - (TAPS_DOWN - 1)) / 2].y; }

// False if the column held a value that is not finite.
bool blur_column(int column, int x) {
    vec4 sums[ROWS];
    [[unroll]] for (int row = 0; row < ROWS; row++) sums[row] = vec4(0.0);
    [[unroll]] for (int i = 0; i < SOURCE_ROWS; i++) {
        vec4 texel = fetch_source(ivec2(x, source_rows[i]));
        [[unroll]] for (int row = 0; row < ROWS; row++) {
            int tap = i - (row << HALVED);
            if (tap >= 0 && tap < TAPS_DOWN) sums[row] += weight_down(tap) * texel;
        }
    }
    [[unroll]] for (int row = 0; row < ROWS; row++) tile_store(row * STRIDE + column, sums[row]);
    // Between them, these three have met every texel.
    return surely_within(sums[0] + sums[ROWS / 2] + sums[ROWS - 1], MAX_FLOAT);
}

// The same, slowly, for a column with bad values or a transparent edge.
void blur_column_with_care(int column, int x, int top) {
    [[dont_unroll]] for (int row = 0; row < kept_a_loop(ROWS); row++) {
        vec4 sum = vec4(0.0);
        [[unroll]] for (int tap = 0; tap < TAPS_DOWN; tap++) {
            int i = (row << HALVED) + tap;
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
        ivec2 local = ivec2(i * 16 + thread / 64 * 8 + thread % 8, thread / 8 % 8);
        emit(first_output + local, tile_load(local.y * STRIDE + local.x));
    }
}

// A thread takes every other row of a short run, so that its neighbours' stores complete blocks.
void emit_halved_rows(int thread, ivec2 first_output) {
    const int RUN = OUTPUT_ROWS / 4;
    int odd = thread / 16 % 2, first_row = thread / 32 % 2 * RUN;
    vec3 weights = odd == 0 ? p.between.yxz : p.between.zxy;
    [[dont_unroll]] for (int x = thread / 64 * 16 + thread % 16; x < WIDTH; x += 32) {
        vec4 above = tile_load(first_row * STRIDE + x), own = tile_load((first_row + 1) * STRIDE + x);
        [[unroll]] for (int i = 0; i < emit_count(RUN); i++) {
            vec4 below = tile_load((first_row + i + 2) * STRIDE + x);
            emit(first_output + ivec2(x, 2 * (first_row + i) + odd), mat3x4(above, own, below) * weights);
            above = own;
            own = below;
        }
    }
}

void main() {
    int thread = int(gl_LocalInvocationIndex);
    ivec2 first_output = ivec2(gl_WorkGroupID.xy) * ivec2(WIDTH, OUTPUT_ROWS);
    ivec2 corner = first_output + p.origin - ivec2(RADIUS, RADIUS + HALVED);

    if (thread < SOURCE_ROWS) {
        source_rows[thread] = edge_source(corner.y + thread, p.source_size.y, p.edge);
    }
    barrier();
    if (thread < WIDTH + 2 * RADIUS) blur_columns(thread, corner);
    barrier();
    blur_rows(thread);
    barrier();
    if (HALVED == 0) emit_rows(thread, first_output);
    else emit_halved_rows(thread, first_output);
}
