/* vkfx
images = ["means", "far_side?"]
outputs = ["grid"]

[data]
lines = "vec4"
far_side_lines = "vec4"  # 0 without a far side
cells = "int"
nodes = "vec4"
powers = "vec4"      # of the root of a ring
weights = "vec4"     # of each moment in the result
tail_root = "float"  # the root of the ring at a ray's tail, over that at its head
tail_fade = "vec4"   # tail_root to each power
*/
// Integrates along each line, at a fixed cost a cell however long the rays are.
//
// The ray of each node covers a window of its line, from the node (its head) back to its tail. The
// decay across that window is fitted by four powers of the ring. Moving a node outwards scales the
// whole of a power by one factor, so each has a running *moment*: fade it, add the cell that the
// head has crossed, and subtract what the tail has left. Head and tail read the same means, so even
// a sun that is thousands of times brighter than the rest leaves nothing behind.
//
// A thread for each line would leave most of a GPU idle. So each thread runs over a chunk of a line
// from empty moments, and then adds what the chunks before it carry in.

const int LINES = 8;
const int CHUNKS = 16;
const int CHUNK_CELLS = 12;

layout(local_size_x = LINES, local_size_y = CHUNKS) in;

#include "rays_grid.glsl"

// A column of four moments for each of red, green and blue.
#define Moments mat3x4

shared vec4 chunk_moments[3][CHUNKS][LINES];
shared vec4 chunk_fades[CHUNKS];

Nodes nodes = unpack_nodes(p.nodes);
int edge = int(gl_WorkGroupID.y);
int line = int(gl_GlobalInvocationID.x);
int chunk = int(gl_LocalInvocationID.y);

float log_root(int node) { return log2(root_of_node(nodes, node)); }

// What is left of each moment on the way from one ring out to another.
vec4 fade(float from_log_root, float to_log_root) {
    return exp2(p.powers * (from_log_root - to_log_root));
}

Moments scaled(Moments moments, vec4 by) {
    return Moments(moments[0] * by, moments[1] * by, moments[2] * by);
}

vec3 mean_of(int cell) { return fetch(means, ivec2(line, edge * p.cells + cell)).rgb; }

int tail_cell(int node) { return cell_of_root(nodes, root_of_node(nodes, node) * p.tail_root); }

// The tails of the lead-in's rays lie before the first cell, where nothing was added.
vec3 tail_mean(int cell) { return mean_of(max(cell, 0)) * float(cell >= 0); }

// The moments that a chunk's own cells leave, and what they give at each of its nodes.
Moments sweep_chunk(int first, out vec3 rays[CHUNK_CELLS]) {
    Moments moments = Moments(0.0);
    vec3 tail_before = tail_mean(tail_cell(first));
    [[unroll]] for (int i = 0; i < CHUNK_CELLS; i++) {
        int node = first + i + 1;
        vec4 kept = fade(log_root(node - 1), log_root(node));
        // The tail is slower than the head, so it passes at most one node a step.
        int tail = tail_cell(node);
        vec3 tail_now = tail_mean(tail);
        vec4 at_passed_node = min(fade(log_root(max(tail, 0)), log_root(node)), p.tail_fade);
        moments = scaled(moments, kept) + outerProduct(1.0 - kept, mean_of(node - 1))
            - outerProduct(p.tail_fade - at_passed_node, tail_now)
            - outerProduct(at_passed_node - p.tail_fade * kept, tail_before);
        tail_before = tail_now;
        rays[i] = p.weights * moments;
    }
    return moments;
}

// Runs `total` through all the group's chunks, and returns what it was on reaching this thread's.
Moments carry_through(inout Moments total, Moments own, vec4 own_fade) {
    uint lane = gl_LocalInvocationID.x;
    [[unroll]] for (int channel = 0; channel < 3; channel++) chunk_moments[channel][chunk][lane] = own[channel];
    if (lane == 0u) chunk_fades[chunk] = own_fade;
    barrier();
    Moments carry = total;
    [[unroll]] for (int i = 0; i < CHUNKS; i++) {
        if (i == chunk) carry = total;
        total = scaled(total, chunk_fades[i])
            + Moments(chunk_moments[0][i][lane], chunk_moments[1][i][lane], chunk_moments[2][i][lane]);
    }
    barrier();
    return carry;
}

// The part of a ray that lies past the light has been swept on a grid of its own.
vec3 far_side_at(int node) {
    float along = float(line) / (p.lines[edge] - 1.0);
    vec2 position = grid_position(float(edge), p.far_side_lines[edge], along, float(p.cells), float(node));
    return sample_inside(far_side, position).rgb;
}

void main() {
    if (float(gl_WorkGroupID.x * LINES) >= p.lines[edge]) return;
    Moments total = Moments(0.0);
    for (int done = 0; done < p.cells; done += CHUNKS * CHUNK_CELLS) {
        int first = done + chunk * CHUNK_CELLS;
        vec3 rays[CHUNK_CELLS];
        Moments own = sweep_chunk(first, rays);
        Moments carry = carry_through(total, own, fade(log_root(first), log_root(first + CHUNK_CELLS)));
        carry = scaled(carry, p.weights);
        if (p.far_side_lines[edge] > 0.0) {
            [[unroll]] for (int i = 0; i < CHUNK_CELLS; i++) rays[i] += far_side_at(first + i + 1);
        }
        [[unroll]] for (int i = 0; i < CHUNK_CELLS; i++) {
            vec3 ray = rays[i] + fade(log_root(first), log_root(first + i + 1)) * carry;
            imageStore(grid, ivec2(line, edge * p.cells + first + i), storable(vec4(max(ray, 0.0), 0.0)));
        }
    }
}
