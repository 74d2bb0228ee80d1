/* vkfx
images = ["source", "wider?"]
outputs = ["halo"]

[data]
source_size = "ivec2"
margin = "int"       # extra cells on each side of the output
count = "int"        # the number of Gaussians
radii = "ivec4"      # each Gaussian's radius, even and ascending; the last is repeated to fill the vector
weights = "List"     # for each Gaussian, horizontal then vertical weights, from the centre outwards
has_wider = "bool"
scale = "vec2"       # a position here lies at `position * scale + offset` in `wider`
offset = "vec2"

[sizes]
threads = 128  # one for each column that a group reads
run = 4        # the rows that a group writes
*/
// Computes up to four of the halo's Gaussians on one grid, and adds the wider ones from a coarser grid.
//
// Like `blur.comp`, this filters down columns and then along rows. But these grids are so small that
// fetching a kernel's instructions takes longer than running them, so the loops over taps are not unrolled.

const int STRIDE = THREADS + 1;

layout(local_size_x = THREADS) in;

#include "blur/edge.glsl"
#include "include/spline.glsl"

shared vec4 tile[RUN * STRIDE];
shared vec2 weights[THREADS];
shared int source_rows[THREADS];

#define Run mat4x3

// Accumulates RUN consecutive taps into RUN consecutive results. `window` holds the latest tap's weight in
// each result, and shifts by one for every tap.
void slide(inout Run sums, inout vec4 window, Run taps, int first, int axis) {
    [[unroll]] for (int i = 0; i < RUN; i++) {
        window = vec4(weights[first + i][axis], window.xyz);
        sums += outerProduct(taps[i], window);
    }
}

Run column_taps(int x, int first) {
    Run taps;
    [[unroll]] for (int i = 0; i < RUN; i++) taps[i] = fetch(source, ivec2(x, source_rows[first + i])).rgb;
    return taps;
}

// This loop is bound by memory latency, so it fetches two runs of taps at once.
void blur_column(int thread, int x, int start, int tap_count) {
    Run sums = Run(0.0);
    vec4 window = vec4(0.0);
    [[dont_unroll]] for (int first = 0; first < tap_count; first += 2 * RUN) {
        Run taps = column_taps(x, start + first), more = column_taps(x, start + first + RUN);
        slide(sums, window, taps, first, 1);
        slide(sums, window, more, first + RUN, 1);
    }
    [[unroll]] for (int row = 0; row < RUN; row++) tile[row * STRIDE + thread] = vec4(sums[row], 0.0);
}

void blur_row(inout Run sums, int start, int tap_count) {
    Run taps;
    vec4 window = vec4(0.0);
    [[dont_unroll]] for (int first = 0; first < tap_count; first += RUN) {
        [[unroll]] for (int i = 0; i < RUN; i++) taps[i] = tile[start + first + i].rgb;
        slide(sums, window, taps, first, 0);
    }
}

// Returns the horizontal and vertical weights of tap number `thread`, for the Gaussian whose weights start
// at index `first`.
vec2 tap_weights(int thread, int radius, int first) {
    int tap = abs(thread - radius), at = first + min(tap, radius);
    return float(tap <= radius) * vec2(list_at(p.weights, at), list_at(p.weights, at + radius + 1));
}

void main() {
    int thread = int(gl_LocalInvocationIndex), reach = p.radii.w, width = THREADS - 2 * reach;
    ivec2 first_output = ivec2(gl_WorkGroupID.xy) * ivec2(width, RUN);
    ivec2 corner = first_output - p.margin - reach;
    ivec2 local = ivec2(thread / RUN * RUN, thread % RUN);
    int x = edge_source(corner.x + thread, p.source_size.x, BLUR_EDGE_MIRROR);
    source_rows[thread] = edge_source(corner.y + thread, p.source_size.y, BLUR_EDGE_MIRROR);
    vec2 next_weights = tap_weights(thread, p.radii.x, 0);

    Run sums = Run(0.0);
    if (p.has_wider && local.x < width) {
        [[unroll]] for (int i = 0; i < RUN; i++) {
            vec2 position = vec2(first_output + local + ivec2(i, 0)) + 0.5;
            sums[i] = sample_spline(wider, position * p.scale + p.offset).rgb;
        }
    }
    [[dont_unroll]] for (int scale = 0, first_weight = 0; scale < p.count; scale++) {
        int radius = p.radii[scale], start = reach - radius, tap_count = 2 * radius + RUN;
        weights[thread] = next_weights;
        barrier();
        first_weight += 2 * (radius + 1);
        next_weights = tap_weights(thread, p.radii[min(scale + 1, 3)], first_weight);
        blur_column(thread, x, start, tap_count);
        barrier();
        if (local.x < width) blur_row(sums, local.y * STRIDE + local.x + start, tap_count);
        barrier();
    }

    [[unroll]] for (int i = 0; i < RUN; i++) {
        ivec2 index = first_output + local + ivec2(i, 0);
        if (local.x < width && is_inside(index, output_size())) imageStore(halo, index, storable(vec4(sums[i], 0.0)));
    }
}
