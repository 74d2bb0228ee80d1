/* vkfx
images = ["source", "gain?", "light?"]
outputs = ["target"]
tile = ["THREADS / SLOTS - (INTERVALS - 1)", "9 - 4 * FULL_PRECISION"]

[data]
source_size = "ivec2"  # these five are as in `reduce.comp`
edge = "int"
rule = "vec4"
factor = "vec2"
apron = "int"
has_gain = "bool"      # the rest describe the `Affine`
multiplier = "float"
light_scale = "vec2"
light_offset = "vec2"
light_tint = "vec3"

[sizes]
threads = 128
intervals = 4

[variants]
full_precision = "precision"
selection = ["all", "bright_pixels", "excess_light"]
slots = [2, 3, 4, 8]
*/
// Downsamples an affine function of a picture, without its alpha. The function is applied to each pixel before
// the selection, so that a small highlight passes a threshold just as if the function's result had been stored.
//
// This runs in chains that are long enough to overflow the instruction cache. So the loop down a column stays a
// loop, and takes BATCH intervals at a time. Unrolled, it takes a third longer there.

const int TILE_INTERVALS = TILE_HEIGHT + INTERVALS - 1;
const int SOURCE_ROWS = TILE_INTERVALS * SLOTS;
// It divides TILE_INTERVALS.
const int BATCH = FULL_PRECISION == 1 || SLOTS == 8 ? 2 : 12 / SLOTS;
// The columns' weights replace the rows', because with both one workgroup fewer would fit at once.
const int COLUMN_WEIGHTS = 0;

layout(local_size_x = THREADS) in;

#include "selection.glsl"

float fetch_gain() { return p.has_gain ? fetch(gain, ivec2(0)).x : 1.0; }

// One bilinear tap stands in for the spline. They differ in fine detail, most of which the reduction removes.
vec3 sample_light(vec2 position) {
    return p.light_tint * sample_inside(light, position * p.light_scale + p.light_offset).rgb;
}

// Holds the colour to the working range wherever an effect would have stored it.
vec4 finite_texel(ivec2 index) {
    vec3 exposed = storable(fetch_gain() * finite(fetch(source, index))).rgb;
    return selected(storable(vec4(p.multiplier * exposed + sample_light(vec2(index) + 0.5), 0.0)));
}

#include "reduction.glsl"

// The light in column `x`, at the centre of a row of cells. Beyond the picture it is mirrored.
vec3 light_at(int x, int cell) {
    float y = (float(cell) + 0.5) * p.factor.y, height = float(p.source_size.y);
    return sample_light(vec2(float(x) + 0.5, min(abs(min(y, 2.0 * height - y)), height)));
}

// The fast path for one column. Returns false if the column holds NaN or infinity, or may leave the working
// range. The light is smooth, so it is interpolated between the ends of each interval.
bool reduce_column(int column, int x, int first_cell) {
    // The four cells that the current interval contributes to, last cell first.
    mat4 sums = mat4(0.0);
    float exposure = fetch_gain();
    vec3 above = light_at(x, first_cell - 2);
    // The sums of the squares of the texels and of the light, which bound each of them.
    vec2 squares = vec2(0.0, dot(above, above));
    [[dont_unroll]] for (int first = 0; first < kept_a_loop(TILE_INTERVALS); first += BATCH) {
        vec3 texels[BATCH * SLOTS], below[BATCH];
        [[unroll]] for (int i = 0; i < BATCH * SLOTS; i++) {
            texels[i] = fetch(source, ivec2(x, source_rows[first * SLOTS + i])).rgb;
        }
        [[unroll]] for (int i = 0; i < BATCH; i++) below[i] = light_at(x, first_cell - 1 + first + i);
        [[unroll]] for (int i = 0; i < BATCH; i++) {
            [[unroll]] for (int slot = 0; slot < SLOTS; slot++) {
                vec3 texel = texels[i * SLOTS + slot];
                vec4 weights = tap_weights[(first + i) * SLOTS + slot];
                // The centroid of a spline's weights is the position at which it is evaluated.
                float down = 2.0 * weights[0] + weights[1] - weights[3];
                vec3 color = exposure * p.multiplier * texel + (above + down * (below[i] - above));
                sums += outerProduct(selected(vec4(color, 0.0)), weights);
                squares.x += dot(texel, texel);
            }
            int row = first + i - (INTERVALS - 1);
            if (row >= 0) store_cell(column, row, sums[3]);
            sums = mat4(vec4(0.0), sums[0], sums[1], sums[2]);
            above = below[i];
            squares.y += dot(above, above);
        }
    }
    vec2 bounds = sqrt(squares) * vec2(exposure * max(p.multiplier, 1.0), 1.0);
    return surely_within(vec4(bounds, 0.0, 0.0), VKFX_HALF_OUTPUT ? MAX_HALF : MAX_FLOAT);
}

void main() {
    int thread = int(gl_LocalInvocationIndex);
    ivec2 first_output = ivec2(gl_WorkGroupID.xy) * ivec2(TILE_WIDTH, TILE_HEIGHT);
    ivec2 first_cell = first_output - p.apron;

    Tap column = tap(thread, first_cell.x, p.factor.x, p.source_size.x);
    share_rows(thread, first_cell.y);
    if (!reduce_column(thread, column.source, first_cell.y)) reduce_column_with_care(thread, column.source);
    barrier();
    tap_weights[thread] = column.weights;
    barrier();
    reduce_rows(thread, first_output);
}
