/* vkfx
images = ["depth"]
outputs = ["slopes", "surfaces"]
tile = [32, 4]

[data]
far_depth = "float"
scales = "vec4"
max_reach = "float"
size = "ivec2"
layer_size = "ivec2"
*/
// Describes each cell's surface from the full-size depth: `surfaces` receives its nearness and its thickness,
// and `slopes` the gradient of its nearness.

layout(local_size_x = TILE_WIDTH, local_size_y = TILE_HEIGHT) in;

#include "ao_grid.glsl"
#include "include/neighbours.glsl"

// Depth does not say how far an object extends behind its surface. Most are about as deep as they are wide, so a
// surface counts as thinner the closer it lies to a silhouette. That keeps poles and leaves from casting the
// shadows of walls. Widths and thicknesses are in radii.
struct Rim {
    float width;
    float thickness;
    float drop;  // how steeply depth must fall away from the surface's plane to make a silhouette
};
const Rim RIMS[] = {Rim(0.25, 0.88, 1.5), Rim(0.07, 0.22, 4.5)};
const float FULL_THICKNESS = 1.54;

// Slopes, in widths of a cell. Two that differ by less than the first lie on one plane. One that is steeper than the
// second, with nothing to confirm it, is taken for a step.
const float STRAIGHT = 0.25, STEEPEST = 4.0;
// Exceeds any change in nearness.
const float BEYOND = 8.0;

// The pixels to the left and right of one, and above and below it.
struct Cross {
    vec4 offsets;  // in cells, and shorter at the picture's borders
    vec4 rises;    // their nearness, less that of the middle
};

Cross cross_around(ivec2 pixel, float nearness, int pixels) {
    ivec4 lines = ivec4(max(pixel - pixels, 0), min(pixel + pixels, p.size - 1)).xzyw;
    vec4 four;
    [[unroll]] for (int i = 0; i < 4; i++) {
        four[i] = ao_nearness(depth, i < 2 ? ivec2(lines[i], pixel.y) : ivec2(pixel.x, lines[i]), p.far_depth);
    }
    return Cross(0.5 * vec4(lines - pixel.xxyy), four - nearness);
}

float gentler(float one, float other) { return abs(one) < abs(other) ? one : other; }

// The slope along one axis, from the slopes to the next pixel and to the one after it, on both sides.
float best_slope(vec2 next, vec2 after, float cell_depth) {
    // Take the side on which three pixels lie straighter, since the other may cross an edge.
    vec2 bends = abs(after - next);
    if (min(bends.x, bends.y) <= STRAIGHT * cell_depth) return bends.x < bends.y ? next.x : next.y;
    // A curved surface rises through the pixel, and is steeper towards its silhouette.
    if (next.x * next.y > 0.0) return gentler(next.x, next.y);
    // A wire or a gap in a fence has edges on both sides. If no neighbour shares its surface, it faces the camera.
    float gentlest = gentler(gentler(next.x, next.y), gentler(after.x, after.y));
    return abs(gentlest) < STEEPEST * cell_depth ? gentlest : 0.0;
}

vec2 slope_at(ivec2 pixel, float nearness) {
    Cross inner = cross_around(pixel, nearness, 1), outer = cross_around(pixel, nearness, 2);
    const vec4 ways = vec4(-1.0, 1.0, -1.0, 1.0);
    // The picture's border counts as an edge.
    vec4 next = mix(2.0 * inner.rises, vec4(-BEYOND), equal(inner.offsets, vec4(0.0))) * ways;
    vec4 after = mix(outer.rises, vec4(BEYOND), notEqual(outer.offsets, ways)) * ways;
    float cell_depth = ao_cell_depth(p.scales, nearness);
    return vec2(best_slope(next.xy, after.xy, cell_depth), best_slope(next.zw, after.zw, cell_depth));
}

float thickness_at(ivec2 pixel, float nearness, vec2 slope) {
    float reach = clamp(ao_reach(p.scales, nearness), 0.0, p.max_reach), thickness = FULL_THICKNESS;
    [[unroll]] for (int i = 0; i < RIMS.length(); i++) {
        float pixels = ceil(2.0 * reach * RIMS[i].width);
        Cross around = cross_around(pixel, nearness, int(pixels));
        float fall = greatest_of(around.offsets * slope.xxyy - around.rises);
        if (fall > RIMS[i].drop * 0.5 * pixels * ao_cell_depth(p.scales, nearness)) thickness = RIMS[i].thickness;
    }
    return thickness;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy), pixel = 2 * cell;
    if (!is_inside(pixel, p.size)) return;
    float nearness = ao_nearness(depth, pixel, p.far_depth);
    // The background has no thickness, so it occludes nothing.
    float surface = 0.0;
    vec2 stored_slope = vec2(0.0);
    [[dont_flatten]] if (nearness > 0.0) {
        vec2 slope = slope_at(pixel, nearness);
        surface = ao_with_thickness(nearness, thickness_at(pixel, nearness, slope));
        stored_slope = ao_encode_slope(slope, nearness);
    }
    ivec2 at = ao_deinterleaved(cell, p.layer_size);
    imageStore(surfaces, at, vec4(surface));
    imageStore(slopes, at, storable(vec4(stored_slope, 0.0, 0.0)));
}
