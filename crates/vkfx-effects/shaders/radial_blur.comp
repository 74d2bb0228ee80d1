/* vkfx
about = "Streaks the picture away from a centre, round it, or both, as zooming or turning the camera does. The centre stays sharp."
custom = true
fused = true
images = ["source", "grid"]
tile = [32, 16]

[params]
center = { type = "vec2", default = [0.5, 0.5], range = [-10, 10], about = "What stays sharp, from 0,0 at the top left to 1,1." }
zoom = { type = "float", default = 0.1, range = [-2, 2], about = "A streak's length along the radius, as a share of its distance from the centre. The picture's scale runs from exp(-zoom / 2) to exp(zoom / 2)." }
spin = { type = "float", default = 0, range = [-360, 360], about = "A streak's arc, in degrees. With `zoom`, it turns clockwise as it leads outwards." }
edge = { type = "choice", choices = ["mirror", "clamp", "transparent"], default = "mirror", about = "What lies beyond the picture's borders." }
method = { type = "choice", choices = ["fast", "sharp"], default = "fast", about = "From 1,440 lines up, `fast` draws long streaks only as finely as a picture of 720 lines or more would. `sharp` keeps them one pixel wide, and takes two to three times as long." }

[data]
centre = "vec2"
span = "vec2"        # the zoom and the spin of this pass's part of the spiral
start = "vec2"       # exp(-span / 2)
most_taps = "float"
density = "float"    # the taps that a pixel needs, over its distance from the centre
reach = "float"      # how far from a pixel its taps can lie, likewise
scale = "vec2"       # a position in the output lies at `position * scale + offset` in the grid
offset = "vec2"
grid_size = "vec2"
to_share = "vec2"    # the scale and offset from a distance from the centre to the grid's share

[sizes]
min_taps = 4

[variants]
has_grid = "bool"

[pipelines]
passes = ["radial_blur", { shader = "reduce", selection = "all" }]
layer = ["radial_blur"]
*/
// One of the passes that `radial_blur.rs` describes: the mean of evenly spaced taps along each pixel's spiral.
//
// With a grid, it enlarges the streaks that were drawn there, and takes taps only near the centre.

layout(local_size_x = TILE_WIDTH / 2, local_size_y = TILE_HEIGHT / 2) in;
const uint COLUMN_HEIGHT = 8u;

#include "blur/edge_taps.glsl"
#include "include/four_pixels.glsl"

vec2 complex_product(vec2 a, vec2 b) { return a * b.x + vec2(-a.y, a.x) * b.y; }

// For a magnitude below 1. Vulkan lets `sin` and `cos` err by enough to move a tap by a pixel.
vec2 complex_exp(vec2 z) {
    vec2 series = vec2(1.0, 0.0);
    [[unroll]] for (float k = 7.0; k > 0.0; k--) series = vec2(1.0, 0.0) + complex_product(z * (1.0 / k), series);
    return series;
}

// The means for four pixels, which lie at these offsets from the centre. Checking each tap for the borders and for NaN
// takes longer than the tap itself, so it is done only if `checks` is set.
mat4 spiral_means(vec4 x, vec4 y, float taps, bool checks) {
    vec2 half_step = complex_exp(p.span * (0.5 / taps)), whole_step = complex_product(half_step, half_step);
    vec2 factor = complex_product(p.start, half_step);
    mat4 sums = mat4(0.0), colors;
    float weight = 1.0 / taps;
    [[dont_unroll]] for (; taps > 0.0; taps--, factor = complex_product(factor, whole_step)) {
        vec4 tap_x = p.centre.x + factor.x * x - factor.y * y, tap_y = p.centre.y + factor.y * x + factor.x * y;
        vec4 coverage = vec4(1.0);
        if (checks) colors = sample_four_with_edge(source, tap_x, tap_y, vec2(output_size()), p.edge, coverage);
        [[unroll]] for (int i = 0; i < PIXELS; i++) {
            sums[i] += weight * coverage[i] * (checks ? colors[i] : sample_inside(source, vec2(tap_x[i], tap_y[i])));
        }
    }
    return sums;
}

// The same for any pixels of the tile, none of which is further than `radius` from the centre.
mat4 tile_means(vec4 x, vec4 y, float radius) {
    // A whole tile takes the same number of taps, so that its threads stay in step.
    float taps = clamp(ceil(radius * p.density), MIN_TAPS, p.most_taps);
    ivec2 room = min(tile_corner(), output_size() - tile_corner() - TILE);
    [[dont_flatten]] if (radius * p.reach + 1.0 < float(min(room.x, room.y))) {
        mat4 means = spiral_means(x, y, taps, false);
        if (surely_within(means[0] + means[1] + means[2] + means[3], MAX_FLOAT)) return means;
    }
    return spiral_means(x, y, taps, true);
}

float grid_share(float radius) { return clamp(radius * p.to_share.x + p.to_share.y, 0.0, 1.0); }

void main() {
    vec4 x, y;
    mat4 colors;
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        vec2 position = vec2(pixel_index(i)) + 0.5;
        x[i] = position.x - p.centre.x;
        y[i] = position.y - p.centre.y;
        if (HAS_GRID != 0) colors[i] = sample_clamped(grid, position * p.scale + p.offset, p.grid_size);
    }

    vec2 extent = 0.5 * vec2(TILE), apart = abs(vec2(tile_corner()) + extent - p.centre);
    [[dont_flatten]] if (HAS_GRID == 0 || grid_share(length(max(apart - extent, 0.0))) < 1.0) {
        mat4 means = tile_means(x, y, length(apart + extent));
        [[unroll]] for (int i = 0; i < PIXELS; i++) {
            colors[i] = HAS_GRID == 0 ? means[i] : mix(means[i], colors[i], grid_share(length(vec2(x[i], y[i]))));
        }
    }
    [[unroll]] for (int i = 0; i < emit_count(PIXELS); i++) emit(pixel_index(i), colors[i]);
}
