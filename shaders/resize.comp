/* vkfx
about = "Changes the picture's size. Depth and the camera follow."
custom = true
fused = true
images = ["source"]

[params]
width = { type = "int", range = [1, 32768], about = "In pixels. If left out, it keeps the picture's shape." }
height = { type = "int", range = [1, 32768], about = "In pixels. If left out, it keeps the picture's shape." }
factor = { type = "float", default = 1, range = [0.0001, 64], about = "Multiplies both sides." }
fit = { type = "choice", choices = ["stretch", "contain"], default = "stretch", about = "Given both sides: fill them, or keep the picture's shape within them." }
method = { type = "choice", choices = ["lanczos", "area", "nearest"], default = "lanczos", about = "Lanczos is the sharpest, area has no halos, and nearest suits pixel art." }
antiring = { type = "bool", default = true, about = "Keeps Lanczos from drawing rings round highlights. Without it, only negative values are cut off." }

[data]
source_size = "ivec2"
along = "ivec2"  # 1 on the axis to filter; the other takes the nearest pixel
is_last = "bool"
*/
// Resamples along one axis. A thread takes the same place in four lines, which share their weights.

layout(local_size_x = 16, local_size_y = 8) in;

#include "include/columns.glsl"

const int LINES = 4;
// Taps whose loads are in flight at once.
const int BATCH = 2;
const float LOBES = 3.0;
// Beside a highlight, Lanczos's outer lobes would draw a black ring and then a bright one. So a result
// is held to the range of the pixels nearest to it, widened by this share of each end. That
// leaves room for the slight overshoot that keeps ordinary detail sharp.
const float MAX_OVERSHOOT = 0.125;
// Those pixels reach to the middle of the negative lobe, less a margin that keeps rounding from
// deciding about a pixel which lies exactly there.
const float INNER_REACH = 1.49;

int on_axis(ivec2 pair) { return pair.x * p.along.x + pair.y * p.along.y; }

ivec2 pixel_index(int line) {
    ivec2 across = 1 - p.along;
    ivec2 block = ivec2(gl_WorkGroupID.xy) * (p.along + LINES * across) + line * across;
    ivec2 local = p.along.x != 0 ? place_in_columns(gl_WorkGroupSize.y) : ivec2(gl_LocalInvocationID.xy);
    return block * ivec2(gl_WorkGroupSize.xy) + local;
}

// In whole numbers, so that no rounding makes one pixel of an enlargement wider than the rest.
ivec2 nearest(ivec2 index) {
    uvec2 twice_centre = 2u * uvec2(min(index, output_size() - 1)) + 1u;
    return ivec2(twice_centre * uvec2(p.source_size) / (2u * uvec2(output_size())));
}

// Of a source pixel at this distance, for an output pixel that is `ratio` source pixels wide.
float weight(float distance, float ratio) {
    if (p.method == RESIZE_METHOD_AREA) {
        return max(min(distance + 0.5, 0.5 * ratio) - max(distance - 0.5, -0.5 * ratio), 0.0);
    }
    float x = PI * distance / max(ratio, 1.0);
    // Near 0, a GPU's sine is too coarse to divide.
    if (abs(x) < 0.1) return 1.0 - x * x * (1.0 + 1.0 / (LOBES * LOBES)) / 6.0;
    return LOBES * sin(x) * sin(x / LOBES) / (x * x);
}

// Weights beyond the borders are left out, and the rest make up for them. Returns false if a
// tap was not finite.
bool filter_lines(ivec2 starts[LINES], bool with_care, out vec4 sums[LINES]) {
    int count = on_axis(p.source_size);
    float ratio = float(count) / float(on_axis(output_size()));
    float centre = (float(on_axis(min(pixel_index(0), output_size() - 1))) + 0.5) * ratio - 0.5;
    float reach = p.method == RESIZE_METHOD_AREA ? 0.5 * ratio + 0.5 : LOBES * max(ratio, 1.0);
    int last = min(int(ceil(centre + reach)), count) - 1;

    float total = 0.0;
    vec4 lows[LINES], highs[LINES];
    [[unroll]] for (int line = 0; line < LINES; line++) {
        sums[line] = vec4(0.0);
        lows[line] = vec4(MAX_FLOAT);
        highs[line] = vec4(-MAX_FLOAT);
    }
    for (int first = max(int(floor(centre - reach)) + 1, 0); first <= last; first += BATCH) {
        [[unroll]] for (int i = 0; i < BATCH; i++) {
            int at = min(first + i, last);
            float share = first + i <= last ? weight(float(at) - centre, ratio) : 0.0;
            total += share;
            bool is_inner = abs(float(at) - centre) < INNER_REACH * max(ratio, 1.0);
            [[unroll]] for (int line = 0; line < LINES; line++) {
                vec4 texel = fetch(source, starts[line] * (1 - p.along) + at * p.along);
                if (with_care) texel = finite(texel);
                sums[line] += share * texel;
                lows[line] = is_inner ? min(lows[line], texel) : lows[line];
                highs[line] = is_inner ? max(highs[line], texel) : highs[line];
            }
        }
    }
    bool is_finite = surely_within(sums[0] + sums[1] + sums[2] + sums[3], MAX_FLOAT);
    [[unroll]] for (int line = 0; line < LINES; line++) {
        vec4 low = lows[line] - MAX_OVERSHOOT * abs(lows[line]), high = highs[line] + MAX_OVERSHOOT * abs(highs[line]);
        sums[line] /= total;
        if (p.antiring) sums[line] = min(max(sums[line], low), high);
    }
    return is_finite;
}

// Takes back any coverage beyond full, without a change of colour.
vec4 without_overshoot(vec4 color) { return (p.antiring ? color : max(color, 0.0)) / max(color.a, 1.0); }

void main() {
    ivec2 starts[LINES];
    vec4 colors[LINES];
    [[unroll]] for (int line = 0; line < LINES; line++) starts[line] = nearest(pixel_index(line));
    if (p.method == RESIZE_METHOD_NEAREST) {
        [[unroll]] for (int line = 0; line < LINES; line++) colors[line] = finite(fetch(source, starts[line]));
    } else {
        [[dont_flatten]] if (!filter_lines(starts, false, colors)) filter_lines(starts, true, colors);
    }
    bool overshoots = p.is_last && p.method == RESIZE_METHOD_LANCZOS;
    [[unroll]] for (int line = 0; line < emit_count(LINES); line++) {
        emit(pixel_index(line), overshoots ? without_overshoot(colors[line]) : colors[line]);
    }
}
