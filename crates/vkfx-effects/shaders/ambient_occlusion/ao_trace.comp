/* vkfx
images = ["surfaces", "slopes", "normals?"]
outputs = ["occlusion"]
tile = ["COLUMNS", "ROWS"]

[sizes]
period = 4
columns = 16
rows = 8

[data]
unproject = "mat4"  # from (column, row, nearness, 1) of the grid to the world, relative to the camera
far_depth = "float"
scales = "vec4"
max_reach = "float"
radius = "float"
cells = "ivec2"
layer_size = "ivec2"
has_normals = "bool"
*/
// Finds the share of light that is blocked at each cell, in a few slices. The cells of one period of the pattern
// take different slices, and `ao_denoise.comp` averages them.
//
// A workgroup stays within one layer. Its threads step in the same direction, so their taps share cache lines
// however far they reach, and the cost hardly depends on the radius.

layout(local_size_x = TILE_WIDTH, local_size_y = TILE_HEIGHT) in;

#include "ao_grid.glsl"
#include "ao_slice.glsl"
#include "include/columns.glsl"

const int SLICES = 2;
// The taps on each side of a slice.
const int STEPS = 6;
// How much the taps crowd towards the middle, from 0 for even steps to 1 for a square law.
const float CROWDING = 0.3;
// A shorter step than this, in cells, could land on the cell itself.
const float SHORTEST_STEP = 0.75;
// The relative error of a depth: one rounding step of a float, or of 24 bits near 1.
const float DEPTH_ERROR = 1.0 / 16777216.0;
// A host's normal that faces away is turned towards the eye, until the cosine is about this.
const float LEAST_FACING = 0.01;
// Less occlusion than this comes only from rounding, in slices that are nearly parallel to the surface.
const float NEGLIGIBLE = 1.0 / 256.0;
const float GOLDEN_RATIO = 1.618034;

// The order of the layers' directions. Each row, column and diagonal has one from every quarter of the range, so
// the part of a period that lies beside an edge is still balanced.
const int PATTERN[] = {0, 11, 13, 6, 14, 5, 3, 8, 7, 12, 10, 1, 9, 2, 4, 15};

// The space round a cell's surface point, with z towards the eye and the radius as the unit.
//
// It is projective: an offset in it is the true offset times the *perspective*, which is the point's distance
// from the camera over that of the offset's end. Directions from the point are true, lines of sight are parallel
// to z, and no tap needs a division.
struct Frame {
    ivec2 cell;
    float nearness;
    vec2 slope;            // of the nearness, for each cell
    mat2 to_cells;         // from x and y to an offset in the grid
    float to_height;       // from a change in nearness to one in z
    float to_perspective;  // from a change in nearness to one in the perspective
    vec2 tilt;             // the gradient of the surface's z
    vec3 normal;
};

Frame frame_at(ivec2 cell, float nearness, vec2 slope) {
    vec4 point = p.unproject * vec4(cell, nearness, 1.0);
    float radius = p.radius * min(p.max_reach / ao_reach(p.scales, nearness), 1.0);
    // The derivatives of the position by column, row and nearness.
    mat3 along;
    [[unroll]] for (int i = 0; i < 3; i++) {
        along[i] = (p.unproject[i].xyz - point.xyz * (p.unproject[i].w / point.w)) / (point.w * radius);
    }
    vec3 z = normalize(along[2]), y = normalize(cross(z, along[0])), x = cross(y, z);
    mat3 to_frame = transpose(mat3(x, y, z));
    along = to_frame * along;
    mat2 to_cells = inverse(mat2(along));
    vec2 tilt = (vec2(along[0].z, along[1].z) + along[2].z * slope) * to_cells;
    vec3 normal = vec3(-tilt, 1.0);
    [[dont_flatten]] if (p.has_normals) {
        vec3 given = to_frame * fetch(normals, cell).xyz;
        if (given != vec3(0.0)) normal = vec3(given.xy, max(given.z, LEAST_FACING));
    }
    return Frame(cell, nearness, slope, to_cells, along[2].z, p.unproject[2].w / point.w, tilt, normalize(normal));
}

float distance_at(float steps) {
    float share = max(steps, 0.0) / STEPS;
    return share * mix(1.0, share, CROWDING);
}

float occlusion_in_slice(Frame frame, vec2 heading, float jitter) {
    vec2 direction = frame.to_cells * heading, normal = vec2(dot(frame.normal.xy, heading), frame.normal.z);
    float reach = length(direction), tilt = dot(frame.tilt, heading);
    // The slope comes from two neighbouring pixels, so its error grows with each pixel that it is carried.
    float bias = 2.0 * reach * frame.to_height * DEPTH_ERROR * abs(frame.nearness - p.far_depth);
    HalfSlice sides[] = {half_slice(normal), half_slice(vec2(-normal.x, normal.y))};
    [[unroll]] for (int i = 0; i < STEPS; i++) {
        float x = max(distance_at(float(i) + jitter), SHORTEST_STEP / reach);
        // A tap stands for the half step before it too, so that a wall counts up to where it leaves the sphere.
        float inner_x = max(distance_at(float(i) + jitter - 0.5), SHORTEST_STEP / reach);
        ivec2 offset = ivec2(round(direction * x));
        [[unroll]] for (int side = 0; side < 2; side++) {
            int way = 1 - 2 * side;
            ivec2 tap = clamp(frame.cell + way * offset, ivec2(0), p.cells - 1);
            float surface = fetch(surfaces, ao_deinterleaved(tap, p.layer_size)).x;
            // A tap lies beside the slice, on a cell of the grid. It is moved into the slice at the same height
            // above the tangent plane, so that a plane never occludes itself.
            float rise = surface - frame.nearness, above = rise - dot(frame.slope, vec2(tap - frame.cell));
            float front = x * (float(way) * tilt - bias) + frame.to_height * above;
            // Only the part of the occluder that is inside the sphere counts.
            float perspective = 1.0 + frame.to_perspective * rise;
            float half_chord = sqrt(max(perspective * perspective - inner_x * inner_x, 0.0));
            float back = front - ao_thickness(surface) * perspective;
            block(sides[side], x, max(back, -half_chord), min(front, half_chord));
        }
    }
    return blocked_light(sides[0]) + blocked_light(sides[1]);
}

void main() {
    ivec2 layer = ivec2(gl_WorkGroupID.xy % PERIOD);
    ivec2 in_layer = ivec2(gl_WorkGroupID.xy / PERIOD * gl_WorkGroupSize.xy) + place_in_columns(4);
    ivec2 cell = in_layer * PERIOD + layer, at = ao_deinterleaved(cell, p.layer_size);
    if (!is_inside(cell, p.cells)) return;
    float nearness = fetch(surfaces, at).x, sum = 0.0;
    vec2 slope = ao_decode_slope(fetch(slopes, at).xy, nearness);
    [[dont_flatten]] if (nearness > 0.0 && ao_reach(p.scales, nearness) > SHORTEST_STEP) {
        Frame frame = frame_at(cell, nearness, slope);
        [[dont_unroll]] for (int i = 0; i < kept_a_loop(SLICES); i++) {
            float slice = float(i * PATTERN.length() + PATTERN[layer.y * PERIOD + layer.x]);
            float angle = (slice + 0.5) * (PI / (SLICES * PATTERN.length()));
            sum += occlusion_in_slice(frame, vec2(cos(angle), sin(angle)), fract(0.5 + slice * GOLDEN_RATIO));
        }
    }
    float mean = sum / SLICES;
    imageStore(occlusion, at, storable(vec4(mean > NEGLIGIBLE ? mean : 0.0, 0.0, 0.0, 0.0)));
}
