/* vkfx
about = "Enlarges the picture along its edges, so that diagonals stay smooth and nothing rings. Depth and the camera follow. It works best on an antialiased picture, after `tonemap` and before `grain`. To shrink a picture, use `resize`."
custom = true
fused = true
images = ["source"]

[params]
width = { type = "int", range = [1, 32768], about = "In pixels, and at least the picture's. If left out, it keeps the picture's shape." }
height = { type = "int", range = [1, 32768], about = "In pixels, and at least the picture's. If left out, it keeps the picture's shape." }
factor = { type = "float", default = 1, range = [1, 64], about = "Multiplies both sides." }

[data]
source_size = "ivec2"
scale = "vec2"  # the source's size over the output's
tile_rows = "int"
window_columns = "int"

[sizes]
tile_columns = 32
rows_at_once = 4
window_pixels = 640  # enough for a square tile at a factor of 1.5
*/
// Bilinear interpolation, corrected in the frame of the local edge.
//
// At a fraction t between two pixels, bilinear interpolation blurs with a variance of t * (1 - t). Subtracting
// half of that, times the second derivative, is what a cubic filter does. Here the two second derivatives are
// taken across the edge and along it, with two bilinear taps each. The one across sharpens. The one along
// sharpens too where the picture has no direction, but on a clear edge it smooths, which removes the stairs.
// Last, the result is clamped to the range of the four nearest pixels, so it cannot ring. Every correction
// vanishes at a source pixel's centre, so a factor of 1 changes nothing.
//
// The direction comes from the structure tensor. A workgroup finds it once for each pixel in a *window* of the
// source, and its output pixels interpolate that. The window is the tile's footprint, with a rim. Colours are
// not kept in shared memory, because fewer workgroups would then fit at once, and the texture cache is as fast.

layout(local_size_x = TILE_COLUMNS, local_size_y = ROWS_AT_ONCE) in;

#include "include/columns.glsl"
#include "tone.glsl"

const int THREADS = TILE_COLUMNS * ROWS_AT_ONCE;
const int LOADS = WINDOW_PIXELS / THREADS;
// The weights of the second derivatives, for each unit of variance. Sharpening is beyond a cubic's 0.5, since a
// source pixel is itself a mean over its area, and since the clamp removes the overshoot.
const float SHARPENING = 1.25;
// Stairs are longest on an edge near an axis, and so need the most smoothing there.
const float AXIAL_SMOOTHING = 3.6, DIAGONAL_SMOOTHING = 1.6;

// A place in the window is row * window_columns + column.
shared float tones[WINDOW_PIXELS];
shared uint orientations[WINDOW_PIXELS];

// An output pixel's position in the source, where pixels lie at whole numbers. It must round alike for a pixel
// and for the window's origin, or the pixel might fall outside the window.
vec2 source_position(ivec2 index) {
    precise vec2 position = fma(vec2(index) + 0.5, p.scale, vec2(-0.5));
    return position;
}

vec4 fetch_clamped(ivec2 index) { return fetch(source, clamp(index, ivec2(0), p.source_size - 1)); }

void load_tones(int thread, ivec2 origin) {
    // Divides a place by the window's width, in fixed point.
    int reciprocal = int(65536.0 / float(p.window_columns)) + 1;
    vec4 colors[LOADS], sum = vec4(0.0);
    [[unroll]] for (int i = 0; i < LOADS; i++) {
        int place = thread + i * THREADS, row = place * reciprocal >> 16;
        colors[i] = fetch_clamped(origin + ivec2(place - row * p.window_columns, row));
        sum += abs(colors[i]);
    }
    // The limit keeps the squares of gradients finite.
    [[dont_flatten]] if (!surely_within(sum, MAX_HALF)) {
        [[unroll]] for (int i = 0; i < LOADS; i++) colors[i] = clamp(finite(colors[i]), -MAX_HALF, MAX_HALF);
    }
    [[unroll]] for (int i = 0; i < LOADS; i++) tones[thread + i * THREADS] = tone(colors[i]);
}

vec3 three_tones(int place) { return vec3(tones[place - 1], tones[place], tones[place + 1]); }

// The structure tensor of the four cells round a pixel, as a vector at twice the gradient's angle, so that both
// sides of a thin line agree. Its length is 1 on a straight edge, and 0 where no direction prevails.
vec2 orientation_at(int place) {
    vec3 above = three_tones(place - p.window_columns);
    vec3 level = three_tones(place);
    vec3 below = three_tones(place + p.window_columns);
    // Roberts's cross: the differences along each cell's two diagonals.
    vec4 falling = vec4(level.yz, below.yz) - vec4(above.xy, level.xy);
    vec4 rising = vec4(above.yz, level.yz) - vec4(level.xy, below.xy);
    vec2 energies = vec2(dot(falling, falling), dot(rising, rising));
    return vec2(2.0 * dot(falling, rising), energies.x - energies.y) * (1.0 / (energies.x + energies.y + 1e-12));
}

ivec2 corner_offset(int i) { return ivec2(i & 1, i >> 1); }

// The filter for one output pixel.
struct Filter {
    vec2 position;
    vec4 corner_weights;  // of the four nearest pixels
    vec2 across;          // the unit vector across the edge
    vec2 tap_weights;     // of each tap across the edge, and of each along it
};

Filter filter_for(ivec2 index, ivec2 origin) {
    vec2 position = source_position(index), t = position - floor(position);
    vec4 bilinear = vec2(1.0 - t.x, t.x).xyxy * vec2(1.0 - t.y, t.y).xxyy;
    ivec2 cell = ivec2(floor(position)) - origin;
    vec2 orientation = vec2(0.0);
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec2 corner = cell + corner_offset(i);
        orientation += bilinear[i] * unpackHalf2x16(orientations[corner.y * p.window_columns + corner.x]);
    }
    // Halve the angle.
    float coherence = dot(orientation, orientation) + 1e-30;
    float cosine_squared = clamp(0.5 + 0.5 * orientation.x * inversesqrt(coherence), 0.0, 1.0);
    vec2 across = sqrt(vec2(cosine_squared, 1.0 - cosine_squared));
    if (orientation.y < 0.0) across.y = -across.y;

    vec2 variance = t - t * t;
    float variance_across = mix(variance.y, variance.x, cosine_squared);
    float variance_along = variance.x + variance.y - variance_across;
    vec2 weights = -SHARPENING * vec2(variance_across, variance_along);
    // Stairs come from the blur across an edge, which varies along it.
    float smoothing = mix(AXIAL_SMOOTHING, DIAGONAL_SMOOTHING, 4.0 * cosine_squared * (1.0 - cosine_squared));
    weights.y = mix(weights.y, smoothing * variance_across, coherence);
    return Filter(position, bilinear * (1.0 - 2.0 * (weights.x + weights.y)), across, weights);
}

// Each turn of the loop takes a corner, and a tap at a quarter turn from the last. Returns false if any was not
// finite, and so needs care.
bool apply(Filter f, bool with_care, out vec4 color) {
    vec4 sum = vec4(0.0), low, high;
    vec2 offset = f.across, size = vec2(p.source_size);
    [[unroll]] for (int i = 0; i < (with_care ? kept_a_loop(4) : 4); i++, offset = vec2(offset.y, -offset.x)) {
        vec4 corner = fetch_clamped(ivec2(floor(f.position)) + corner_offset(i));
        if (with_care) corner = finite(corner);
        vec2 position = f.position + 0.5 + offset;
        vec4 tap = with_care ? sample_finite(source, position, size) : sample_clamped(source, position, size);
        sum += f.corner_weights[i] * corner;
        sum += f.tap_weights[i & 1] * tap;
        low = i == 0 ? corner : min(low, corner);
        high = i == 0 ? corner : max(high, corner);
    }
    color = clamp(sum, low, high);
    return surely_within(sum, MAX_FLOAT);
}

void main() {
    int thread = int(gl_LocalInvocationIndex);
    ivec2 tile_corner = ivec2(gl_WorkGroupID.xy) * ivec2(TILE_COLUMNS, p.tile_rows);
    ivec2 origin = ivec2(floor(source_position(tile_corner))) - 1;
    load_tones(thread, origin);
    barrier();

    // The rim's own orientations are never read, so it is no matter that they wrap round to the next row.
    int margin = p.window_columns + 1;
    for (int place = margin + thread; place < WINDOW_PIXELS - margin; place += THREADS) {
        orientations[place] = packHalf2x16(orientation_at(place));
    }
    barrier();

    ivec2 index = tile_corner + place_in_columns(ROWS_AT_ONCE);
    for (; index.y < tile_corner.y + p.tile_rows; index.y += ROWS_AT_ONCE) {
        Filter f = filter_for(index, origin);
        vec4 color;
        [[dont_flatten]] if (!apply(f, false, color)) apply(f, true, color);
        emit(index, color);
    }
}
