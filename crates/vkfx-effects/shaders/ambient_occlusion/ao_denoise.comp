/* vkfx
images = ["surfaces", "slopes", "occlusion"]
outputs = ["denoised"]
tile = ["COLUMNS - 2 * APRON", "ROWS - 2 * APRON"]

[sizes]
columns = 32
rows = 24
apron = 3

[data]
scales = "vec4"
layer_size = "ivec2"
*/
// Averages the occlusion over one period of the sampling pattern, along rows and then along columns.
// `denoised` is in the picture's order again, and receives each cell's nearness and occlusion.
//
// The pattern cancels only if all its places have the same weight. Each other place occurs once on either side
// of a cell, so the two share a fixed weight, and where one lies on another surface its partner takes it all.

layout(local_size_x = COLUMNS, local_size_y = 4) in;

#include "ao_grid.glsl"

const int ROWS_AT_ONCE = int(gl_WorkGroupSize.y);
// How far a neighbour may lie from a cell's plane at full weight: in widths of a cell, and in slopes, since a
// steep surface is usually a curved one.
const float FLAT_TOLERANCE = 1.2, STEEP_TOLERANCE = 2.5;
// The radius, in cells, from which the filter is a tent. For smaller radii it narrows to a box, which is less
// smooth but keeps their detail.
const float TENT_REACH = 48.0;
// A pair with less weight than this fades out.
const float FAINT = 0.25;

shared float nearnesses[ROWS * COLUMNS];
// First the traced occlusion. Then, as half floats, its mean along the row and the stored vertical slope.
shared uint values[ROWS * COLUMNS];

float occlusion_at(int at) { return unpackHalf2x16(values[at]).x; }

float filtered(int at, int stride, float stored_slope) {
    float nearness = nearnesses[at], slope = ao_decode_slope(vec2(stored_slope), nearness).x;
    float strictness = 1.0 / (FLAT_TOLERANCE * ao_cell_depth(p.scales, nearness) + STEEP_TOLERANCE * abs(slope));
    float far_share = clamp(ao_reach(p.scales, nearness) / TENT_REACH, 0.1, 1.0) / AO_PERIOD;
    float shares[] = {1.0 - far_share, 0.5, far_share};
    vec2 sum = vec2(occlusion_at(at), 1.0);
    [[unroll]] for (int place = 1; place < AO_PERIOD; place++) {
        vec2 pair = vec2(0.0);
        [[unroll]] for (int offset = place - AO_PERIOD; offset <= place; offset += AO_PERIOD) {
            float off_plane = abs(nearnesses[at + offset * stride] - nearness - slope * float(offset));
            float weight = shares[abs(offset) - 1] * clamp(2.0 - off_plane * strictness, 0.0, 1.0);
            pair += weight * vec2(occlusion_at(at + offset * stride), 1.0);
        }
        sum += pair / max(pair.y, FAINT);
    }
    return sum.x / sum.y;
}

void main() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * ivec2(TILE_WIDTH, TILE_HEIGHT) - APRON, local = ivec2(gl_LocalInvocationID.xy);
    // Neighbouring threads load cells that are a period apart, which are neighbours in their layer.
    const int PERIODS = COLUMNS / AO_PERIOD;
    int column = local.x % PERIODS * AO_PERIOD + local.x / PERIODS;
    vec2 kept[ROWS / ROWS_AT_ONCE];
    [[unroll]] for (int i = 0; i < ROWS / ROWS_AT_ONCE; i++) {
        int row = i * ROWS_AT_ONCE + local.y;
        ivec2 cell = corner + ivec2(column, row);
        ivec2 at = ao_deinterleaved(clamp(cell, ivec2(0), output_size() - 1), p.layer_size);
        float nearness = fetch(surfaces, at).x;
        // A negative nearness matches no surface.
        nearnesses[row * COLUMNS + column] = is_inside(cell, output_size()) ? nearness : -1.0;
        values[row * COLUMNS + column] = packHalf2x16(vec2(fetch(occlusion, at).x, 0.0));
        kept[i] = fetch(slopes, at).xy;
    }
    barrier();

    if (column >= APRON && column < COLUMNS - APRON) {
        [[unroll]] for (int i = 0; i < ROWS / ROWS_AT_ONCE; i++) {
            kept[i].x = filtered((i * ROWS_AT_ONCE + local.y) * COLUMNS + column, 1, kept[i].x);
        }
    }
    barrier();
    [[unroll]] for (int i = 0; i < ROWS / ROWS_AT_ONCE; i++) {
        values[(i * ROWS_AT_ONCE + local.y) * COLUMNS + column] = packHalf2x16(kept[i]);
    }
    barrier();

    if (local.x >= TILE_WIDTH) return;
    for (int row = APRON + local.y; row < ROWS - APRON; row += ROWS_AT_ONCE) {
        int at = row * COLUMNS + APRON + local.x;
        float mean = filtered(at, COLUMNS, unpackHalf2x16(values[at]).y);
        ivec2 cell = corner + ivec2(APRON + local.x, row);
        if (is_inside(cell, output_size())) imageStore(denoised, cell, vec4(nearnesses[at], mean, 0.0, 0.0));
    }
}
