/* vkfx
about = "A Gaussian blur, at nearly the same cost for every width."
custom = true
fused = true
images = ["source"]
constants = ["full_precision", "selection", "radius"]

[params]
sigma = { type = "length", default = "1%", range = [0, 16384], about = "The standard deviation." }
edge = { type = "choice", choices = ["mirror", "clamp", "transparent"], default = "mirror", about = "What lies beyond the picture's borders." }

[data]
source_size = "ivec2"
rule = "vec3"
origin = "ivec2"      # the source pixel under the first output pixel
weights = "vec2[12]"  # across and down, from the centre outwards
*/
// Both passes of a narrow Gaussian in one dispatch.
//
// Each thread slides down a column with its results in registers, so a texel is fetched once for
// all the results that it counts in. The group turns the tile round in shared memory, and each
// thread slides along part of a row. A last turn lets them store in blocks, which is twice as fast
// as storing in lines.

const int THREADS = 128;
// More rows would fetch less, but their registers would leave room for too few groups.
const int ROWS = 8;
const int SEGMENTS = THREADS / ROWS;
const int SPAN = (THREADS - 1 - 2 * RADIUS) / SEGMENTS;
const int WIDTH = SPAN * SEGMENTS;
// Odd, so that the rows of one column lie in different banks.
const int STRIDE = WIDTH + 2 * RADIUS + 1;
const int TILE_PIXELS = ROWS * STRIDE;

layout(local_size_x = THREADS) in;

#include "edge.glsl"
#include "source.glsl"
#include "tile.glsl"

shared int source_rows[ROWS + 2 * RADIUS];

// False if the column held a value that is not finite.
bool blur_column(int column, int x) {
    vec4 sums[ROWS];
    vec4 probe = vec4(0.0);
    [[unroll]] for (int row = 0; row < ROWS; row++) sums[row] = vec4(0.0);
    [[unroll]] for (int i = 0; i < ROWS + 2 * RADIUS; i++) {
        vec4 texel = fetch_source(ivec2(x, source_rows[i]), probe);
        [[unroll]] for (int row = 0; row < ROWS; row++) {
            int tap = abs(i - RADIUS - row);
            if (tap <= RADIUS) sums[row] += p.weights[tap].y * texel;
        }
    }
    [[unroll]] for (int row = 0; row < ROWS; row++) tile_store(row * STRIDE + column, sums[row]);
    // Between them, these three have met every texel.
    return surely_within(probe + sums[0] + sums[ROWS / 2] + sums[ROWS - 1], MAX_FLOAT);
}

// The same, slowly, for a column with bad values or a transparent edge.
void blur_column_with_care(int column, int x, ivec2 corner) {
    [[dont_unroll]] for (int row = 0; row < ROWS; row++) {
        vec4 sum = vec4(0.0);
        [[unroll]] for (int i = 0; i <= 2 * RADIUS; i++) {
            bool covered = edge_covers(corner.y + row + i, p.source_size.y, p.edge);
            vec4 texel = fetch_finite_source(ivec2(x, source_rows[row + i]));
            sum += (covered ? p.weights[abs(i - RADIUS)].y : 0.0) * texel;
        }
        tile_store(row * STRIDE + column, sum);
    }
}

void blur_columns(int column, ivec2 corner) {
    int x = edge_source(corner.x + column, p.source_size.x, p.edge);
    bool rows_covered = edge_covers(corner.y, p.source_size.y, p.edge)
                     && edge_covers(corner.y + ROWS + 2 * RADIUS - 1, p.source_size.y, p.edge);
    if (!edge_covers(corner.x + column, p.source_size.x, p.edge)) {
        for (int row = 0; row < ROWS; row++) tile_store(row * STRIDE + column, vec4(0.0));
    } else if (!rows_covered || !blur_column(column, x)) {
        blur_column_with_care(column, x, corner);
    }
}

void blur_rows(int thread) {
    int start = thread % ROWS * STRIDE + thread / ROWS * SPAN;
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
    [[unroll]] for (int column = 0; column < SPAN; column++) tile_store(start + column, sums[column]);
}

void main() {
    int thread = int(gl_LocalInvocationIndex);
    ivec2 first_output = ivec2(gl_WorkGroupID.xy) * ivec2(WIDTH, ROWS);
    ivec2 corner = first_output + p.origin - RADIUS;

    if (thread < ROWS + 2 * RADIUS) {
        source_rows[thread] = edge_source(corner.y + thread, p.source_size.y, p.edge);
    }
    barrier();
    if (thread < WIDTH + 2 * RADIUS) blur_columns(thread, corner);
    barrier();
    blur_rows(thread);
    barrier();
    for (int i = 0; i < SPAN; i++) {
        ivec2 local = ivec2(i * SEGMENTS + thread / (8 * ROWS) * 8 + thread % 8, thread / 8 % ROWS);
        emit(first_output + local, tile_load(local.y * STRIDE + local.x));
    }
}
