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

// Weights beyond the borders are left out, and the rest make up for them.
void filter_lines(ivec2 starts[LINES], bool with_care, out vec4 sums[LINES]) {
    int count = on_axis(p.source_size);
    float ratio = float(count) / float(on_axis(output_size()));
    float centre = (float(on_axis(min(pixel_index(0), output_size() - 1))) + 0.5) * ratio - 0.5;
    float reach = p.method == RESIZE_METHOD_AREA ? 0.5 * ratio + 0.5 : LOBES * max(ratio, 1.0);
    int last = min(int(ceil(centre + reach)), count) - 1;

    float total = 0.0;
    [[unroll]] for (int line = 0; line < LINES; line++) sums[line] = vec4(0.0);
    for (int first = max(int(floor(centre - reach)) + 1, 0); first <= last; first += BATCH) {
        [[unroll]] for (int i = 0; i < BATCH; i++) {
            int at = min(first + i, last);
            float share = first + i <= last ? weight(float(at) - centre, ratio) : 0.0;
            total += share;
            [[unroll]] for (int line = 0; line < LINES; line++) {
                vec4 texel = fetch(source, starts[line] * (1 - p.along) + at * p.along);
                sums[line] += share * (with_care ? finite(texel) : texel);
            }
        }
    }
    [[unroll]] for (int line = 0; line < LINES; line++) sums[line] /= total;
}

// Lanczos rings. Light stops at none, and coverage at full, without a change of colour.
vec4 without_overshoot(vec4 color) { return max(color, 0.0) / max(color.a, 1.0); }

void main() {
    ivec2 starts[LINES];
    vec4 colors[LINES];
    [[unroll]] for (int line = 0; line < LINES; line++) starts[line] = nearest(pixel_index(line));
    if (p.method == RESIZE_METHOD_NEAREST) {
        [[unroll]] for (int line = 0; line < LINES; line++) colors[line] = finite(fetch(source, starts[line]));
    } else {
        filter_lines(starts, false, colors);
        vec4 probe = colors[0] + colors[1] + colors[2] + colors[3];
        [[dont_flatten]] if (!surely_within(probe, MAX_FLOAT)) filter_lines(starts, true, colors);
    }
    bool rings = p.is_last && p.method == RESIZE_METHOD_LANCZOS;
    [[unroll]] for (int line = 0; line < emit_count(LINES); line++) {
        emit(pixel_index(line), rings ? without_overshoot(colors[line]) : colors[line]);
    }
}
