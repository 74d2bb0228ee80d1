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
method = { type = "choice", choices = ["fast", "sharp"], default = "fast", about = "From 1,440 lines up, `fast` draws long streaks only as finely as a picture of 720 lines or more would. It also samples short ones more sparsely. `sharp` keeps them one pixel wide and even, and takes two to three times as long." }

[data]
centre = "vec2"
source_centre = "vec2"
source_size = "vec2"
span = "vec2"        # the zoom and the spin of this pass's part of the spiral
start = "vec2"       # exp(-span / 2)
most_taps = "float"
density = "float"    # the taps that a pixel needs, for each pixel of its distance from the centre
reach = "float"      # how far its taps can lie from it, for each pixel of that distance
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

// A complex number for each of the thread's pixels.
struct Complex {
    vec4 x, y;
};

Complex times(Complex a, Complex b) { return Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// exp(z * t), where that product's magnitude is below 1. Vulkan lets `sin` and `cos` err by enough to move a tap by a pixel.
Complex complex_exp(vec2 z, vec4 t) {
    const int TERMS = 7;
    vec2 terms[TERMS];
    terms[0] = vec2(1.0, 0.0);
    [[unroll]] for (int k = 1; k < TERMS; k++) terms[k] = mat2(z, -z.y, z.x) * terms[k - 1] * (1.0 / float(k));
    Complex sum = Complex(terms[TERMS - 1].xxxx, terms[TERMS - 1].yyyy);
    [[unroll]] for (int k = TERMS - 2; k >= 0; k--) sum = Complex(sum.x * t + terms[k].x, sum.y * t + terms[k].y);
    return sum;
}

// The means for the pixels at these offsets from the centre. Checking a tap for the borders and for NaN takes longer
// than the tap itself, so that is done only if `checks` is set.
//
// Each tap is in the middle of its stretch of the spiral. Their number is a fraction, and the last stretch is cut short.
// With whole numbers, all the taps would jump from one pixel to the next, and leave a seam across an edge.
mat4 spiral_means(Complex offset, vec4 taps, bool checks) {
    vec4 share = 1.0 / taps;
    Complex half_step = complex_exp(0.5 * p.span, share), whole_step = times(half_step, half_step);
    Complex tap = times(times(offset, Complex(p.start.xxxx, p.start.yyyy)), half_step), previous = tap;
    mat4 sums = mat4(0.0), colors;
    float count = greatest_of(taps);
    [[dont_unroll]] for (float done = 0.0; done < count; done++, previous = tap, tap = times(tap, whole_step)) {
        vec4 stretch = clamp(taps - done, 0.0, 1.0), back = 0.5 - 0.5 * stretch, coverage = vec4(1.0);
        vec4 x = p.source_centre.x + tap.x + back * (previous.x - tap.x);
        vec4 y = p.source_centre.y + tap.y + back * (previous.y - tap.y);
        if (checks) colors = sample_four_with_edge(source, x, y, p.source_size, p.edge, coverage);
        vec4 weights = share * stretch * coverage;
        [[unroll]] for (int i = 0; i < PIXELS; i++) {
            sums[i] += weights[i] * (checks ? colors[i] : sample_inside(source, vec2(x[i], y[i])));
        }
    }
    return sums;
}

// Whether all the tile's taps lie within the source. Its middle is at this offset from the centre.
bool is_clear_of_borders(vec2 middle) {
    vec2 room = 0.5 * (p.source_size - vec2(TILE)) - abs(p.source_centre + middle - 0.5 * p.source_size);
    return length(abs(middle) + 0.5 * vec2(TILE)) * p.reach + 1.0 < min(room.x, room.y);
}

mat4 means_of(Complex offset, vec4 radius, vec2 middle) {
    vec4 taps = clamp(radius * p.density, MIN_TAPS, p.most_taps);
    [[dont_flatten]] if (is_clear_of_borders(middle)) {
        mat4 means = spiral_means(offset, taps, false);
        if (surely_within(means[0] + means[1] + means[2] + means[3], MAX_FLOAT)) return means;
    }
    return spiral_means(offset, taps, true);
}

vec4 grid_share(vec4 radius) { return clamp(radius * p.to_share.x + p.to_share.y, 0.0, 1.0); }

void main() {
    Complex offset;
    mat4 colors;
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        vec2 position = vec2(pixel_index(i)) + 0.5;
        offset.x[i] = position.x - p.centre.x;
        offset.y[i] = position.y - p.centre.y;
        if (HAS_GRID != 0) colors[i] = sample_clamped(grid, position * p.scale + p.offset, p.grid_size);
    }

    vec2 middle = vec2(tile_corner() + TILE / 2) - p.centre;
    float nearest = length(max(abs(middle) - 0.5 * vec2(TILE), 0.0));
    [[dont_flatten]] if (HAS_GRID == 0 || grid_share(vec4(nearest)).x < 1.0) {
        vec4 radius = sqrt(offset.x * offset.x + offset.y * offset.y), shares = grid_share(radius);
        mat4 means = means_of(offset, radius, middle);
        [[unroll]] for (int i = 0; i < PIXELS; i++) colors[i] = HAS_GRID == 0 ? means[i] : mix(means[i], colors[i], shares[i]);
    }
    [[unroll]] for (int i = 0; i < emit_count(PIXELS); i++) emit(pixel_index(i), colors[i]);
}
