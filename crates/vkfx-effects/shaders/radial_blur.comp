/* vkfx
about = "Streaks the picture away from a centre, round it, or both, as zooming or turning the camera does. The centre stays sharp."
custom = true
fused = true
images = ["source", "grid?"]
tile = [32, 16]

[params]
center = { type = "vec2", default = [0.5, 0.5], range = [-10, 10], about = "What stays sharp, from 0,0 at the top left to 1,1." }
zoom = { type = "float", default = 0.1, range = [-2, 2], about = "A streak's length along the radius, as a share of its distance from the centre. The picture's scale runs from exp(-zoom / 2) to exp(zoom / 2)." }
spin = { type = "float", default = 0, range = [-360, 360], about = "A streak's arc, in degrees. With `zoom`, it turns clockwise as it leads outwards." }
edge = { type = "choice", choices = ["mirror", "clamp", "transparent"], default = "mirror", about = "What lies beyond the picture's borders." }
method = { type = "choice", choices = ["fast", "sharp"], default = "fast", about = "From 1,440 lines up, `fast` samples short streaks sparsely, and draws long ones at a lower resolution, of at least 720 lines. That changes in steps as the length does. `sharp` keeps streaks one pixel wide, and takes two to three times as long." }

[data]
centre = "vec2"
source_centre = "vec2"
source_size = "vec2"
span = "vec2"        # the zoom and the spin of this pass's part of the spiral
reach = "float"      # how far a pixel's taps can lie from it, for each pixel of its distance from the centre
density = "float"    # the taps that it needs, for each pixel of that distance
most_taps = "float"  # every pixel's taps, or in the last pass the most that one takes
first_tap = "vec2"   # in other passes, the complex number that multiplies the pixel's offset from the centre
next_tap = "vec2"    # and the factor from each such number to the next
scale = "vec2"       # a position in the output lies at `position * scale + offset` in the grid
offset = "vec2"
grid_size = "vec2"
to_share = "vec2"    # the scale and offset from a distance from the centre to the grid's share

[sizes]
min_taps = 4

[variants]
role = ["early", "last", "enlarge"]

[pipelines]
passes = [
    { shader = "radial_blur", role = "early" },
    { shader = "radial_blur", role = "last" },
    { shader = "reduce", selection = "all" },
]
layer = [{ shader = "radial_blur", role = "last" }, { shader = "radial_blur", role = "enlarge" }]
*/
// One of the passes that `radial_blur.rs` describes: the mean of evenly spaced taps along each pixel's spiral.
//
// The role `enlarge` shows the streaks that were drawn on a grid, and takes taps only near the centre.

layout(local_size_x = TILE_WIDTH / 2, local_size_y = TILE_HEIGHT / 2) in;
const uint COLUMN_HEIGHT = 8u;
const bool IS_LAST = ROLE == ROLE_LAST, HAS_GRID = ROLE == ROLE_ENLARGE;

#include "blur/edge_taps.glsl"
#include "include/four_pixels.glsl"

// A complex number for each of the thread's pixels.
struct Complex {
    vec4 x, y;
};

vec2 times(vec2 a, vec2 b) { return a * b.x + vec2(-a.y, a.x) * b.y; }

// exp(span * t). The last pass's span is so small that three terms are enough.
Complex short_spiral(vec4 t) {
    vec2 bend = 0.5 * times(p.span, p.span);
    return Complex(1.0 + t * (p.span.x + t * bend.x), t * (p.span.y + t * bend.y));
}

// The means for the pixels at these offsets from the centre. Checking a tap for the borders and for NaN takes longer
// than the tap itself, so that is done only if `checks` is set.
//
// Each tap is in the middle of its interval of the spiral. In the last pass their number is a fraction, and the last
// interval is cut short. With whole numbers, all the taps would jump from one pixel to the next, and leave a seam.
mat4 spiral_means(Complex offset, vec4 taps, bool checks) {
    vec4 interval = 1.0 / taps;
    vec2 fixed_tap = p.first_tap;
    mat4 sums = mat4(0.0), colors;
    float count = greatest_of(taps);
    [[dont_unroll]] for (float done = 0.0; done < count; done++, fixed_tap = times(fixed_tap, p.next_tap)) {
        vec4 kept = IS_LAST ? clamp(taps - done, 0.0, 1.0) : vec4(1.0), coverage = vec4(1.0);
        Complex tap = Complex(fixed_tap.xxxx, fixed_tap.yyyy);
        if (IS_LAST) tap = short_spiral((done + 0.5 * kept) * interval - 0.5);
        vec4 x = p.source_centre.x + tap.x * offset.x - tap.y * offset.y;
        vec4 y = p.source_centre.y + tap.y * offset.x + tap.x * offset.y;
        if (checks) colors = sample_four_with_edge(source, x, y, p.source_size, p.edge, coverage);
        vec4 weights = interval * kept * coverage;
        [[unroll]] for (int i = 0; i < PIXELS; i++) {
            sums[i] += weights[i] * (checks ? colors[i] : sample_inside(source, vec2(x[i], y[i])));
        }
    }
    return sums;
}

// Whether all the tile's taps that have any weight lie within the source. Its middle is at this offset from the centre.
bool is_clear_of_borders(vec2 middle) {
    vec2 room = 0.5 * (p.source_size - vec2(TILE)) - abs(p.source_centre + middle - 0.5 * p.source_size);
    return length(abs(middle) + 0.5 * vec2(TILE)) * p.reach + 1.0 < min(room.x, room.y);
}

mat4 means_of(Complex offset, vec4 radius, vec2 middle) {
    vec4 taps = IS_LAST ? clamp(radius * p.density, MIN_TAPS, p.most_taps) : vec4(p.most_taps);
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
        if (HAS_GRID) colors[i] = sample_clamped(grid, position * p.scale + p.offset, p.grid_size);
    }

    vec2 middle = vec2(tile_corner() + TILE / 2) - p.centre;
    float nearest = length(max(abs(middle) - 0.5 * vec2(TILE), 0.0));
    [[dont_flatten]] if (!HAS_GRID || grid_share(vec4(nearest)).x < 1.0) {
        vec4 radius = sqrt(offset.x * offset.x + offset.y * offset.y), shares = grid_share(radius);
        mat4 means = means_of(offset, radius, middle);
        [[unroll]] for (int i = 0; i < PIXELS; i++) colors[i] = HAS_GRID ? mix(means[i], colors[i], shares[i]) : means[i];
    }
    [[unroll]] for (int i = 0; i < emit_count(PIXELS); i++) emit(pixel_index(i), colors[i]);
}
