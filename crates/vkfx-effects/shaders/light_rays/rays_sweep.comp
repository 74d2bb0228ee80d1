/* vkfx
images = ["means", "further?"]
outputs = ["grid"]
tile = ["LINES", 1]

[data]
lines = "vec4"
further_lines = "vec4"
cells = "int"
nodes = "vec4"
powers = "vec4"      # the four exponents, which apply to the square root of a ring
weights = "vec4"     # the weight of each moment in the result
tail_root = "float"  # the root of the ring at a ray's tail, over that at its head
tail_fade = "vec4"   # tail_root to each power

[sizes]
lines = 8
chunks = 16
chunk_cells = 6

[variants]
has_further = "bool"
*/
// Integrates along each line, at a fixed cost per cell however long the rays are.
//
// The ray of each node covers a window of its line, from the node (the *head*) back towards the light (the
// *tail*). The decay across that window is approximated by four powers of the ring. Moving one node
// outwards scales all of a power's terms by the same factor, so each power has a running sum, its *moment*:
// scale it by that factor (the *fade*), add the cell that the head has entered, and subtract what the tail
// has left behind. Head and tail read the same values, so even a sun thousands of times brighter than the
// rest cancels without a trace.
//
// One thread per line would leave most of a GPU idle, so each thread takes a chunk of a line, as in a
// parallel prefix sum. It sweeps the chunk from zero moments, which gives the chunk's contribution to its own
// rays and to later chunks. It then adds to those rays what is left of the chunks before it.

const int ROUND_CELLS = CHUNKS * CHUNK_CELLS;

layout(local_size_x = LINES, local_size_y = CHUNKS) in;

#include "rays_grid.glsl"

// A column of four moments for each of red, green and blue.
#define Moments mat3x4

// The step across each cell is the same on every line, so the group works it out once.
shared vec4 step_fades[ROUND_CELLS];
shared float step_splits[ROUND_CELLS];  // the `log_ratio` from the node that the tail passes, if any
shared int step_tails[ROUND_CELLS];     // the cell in which the tail ends

shared vec4 chunk_fades[CHUNKS];
shared vec4 chunk_moments[3][CHUNKS][LINES];

Nodes nodes = unpack_nodes(p.nodes);
Line line = nth_line(p.lines, gl_GlobalInvocationID.x);
int lane = int(gl_LocalInvocationID.x);
int chunk = int(gl_LocalInvocationID.y);

float log_ratio(int from, int to) { return log2(root_of_node(nodes, from)) - log2(root_of_node(nodes, to)); }

// Returns the factor by which each moment decays from node `from` out to node `to`.
vec4 fade(int from, int to) { return exp2(p.powers * log_ratio(from, to)); }

int tail_cell(int node) { return cell_of_root(nodes, root_of_node(nodes, node) * p.tail_root); }

// The tail is slower than the head, so it passes at most one node a step.
void describe_steps(int first_cell) {
    for (int i = int(gl_LocalInvocationIndex); i < ROUND_CELLS; i += LINES * CHUNKS) {
        int node = first_cell + i + 1;
        step_fades[i] = fade(node - 1, node);
        step_splits[i] = log_ratio(max(tail_cell(node), 0), node);
        step_tails[i] = tail_cell(node);
    }
}

ivec2 texel_of(int cell) { return ivec2(line.index, line.edge * p.cells + cell); }

// The tails of the lead-in's rays lie before the first cell, where nothing was added.
vec3 tail_mean(int cell) { return fetch(means, texel_of(max(cell, 0))).rgb * float(cell >= 0); }

// Samples the stretches of the ray that lie further from the pixel, such as the one beyond the light.
// Earlier dispatches swept them on grids of their own.
vec3 further_at(int node) {
    float lines = dot(p.further_lines, vec4(equal(ivec4(line.edge), ivec4(0, 1, 2, 3))));
    vec2 position = grid_position(float(line.edge), lines, line.along, float(p.cells), float(node));
    return sample_inside(further, position).rgb;
}

// Means are finite, so unlike `storable` this needs no branch, which would hold up the next loads.
vec4 storable_light(vec3 light) {
    vec4 color = vec4(clamp(light, 0.0, VKFX_HALF_OUTPUT ? MAX_HALF : MAX_FLOAT), 0.0);
    return VKFX_HALF_OUTPUT ? round_to_half(color) : color;
}

void store_ray(int cell, vec3 ray) {
    if (HAS_FURTHER != 0) ray += further_at(cell + 1);
    imageStore(grid, texel_of(cell), storable_light(ray));
}

Moments step_across(Moments moments, int i, vec3 head, vec3 tail, vec3 tail_before) {
    vec4 kept = step_fades[i], split = min(exp2(p.powers * step_splits[i]), p.tail_fade);
    return Moments(moments[0] * kept, moments[1] * kept, moments[2] * kept)
        + outerProduct(1.0 - kept, head)
        - outerProduct(p.tail_fade - split, tail)
        - outerProduct(split - p.tail_fade * kept, tail_before);
}

// Sweeps the thread's chunk from zero moments. Returns the moments at its end, and gives the part of each
// node's ray that comes from this chunk's steps.
Moments sweep_chunk(int first_cell, vec3 heads[CHUNK_CELLS], out vec3 rays[CHUNK_CELLS]) {
    int first = chunk * CHUNK_CELLS;
    vec3 tail_before = tail_mean(chunk == 0 ? tail_cell(first_cell) : step_tails[first - 1]);
    Moments moments = Moments(0.0);
    [[unroll]] for (int i = 0; i < CHUNK_CELLS; i++) {
        vec3 tail = tail_mean(step_tails[first + i]);
        moments = step_across(moments, first + i, heads[i], tail, tail_before);
        rays[i] = p.weights * moments;
        tail_before = tail;
    }
    return moments;
}

// Adds what is left at each node of the moments that the chunk starts from, and stores the rays.
void store_chunk(int first_cell, vec3 rays[CHUNK_CELLS], Moments handed) {
    int first = chunk * CHUNK_CELLS;
    vec4 weights = p.weights;
    [[unroll]] for (int i = 0; i < CHUNK_CELLS; i++) {
        weights *= step_fades[first + i];
        store_ray(first_cell + first + i, rays[i] + weights * handed);
    }
}

// An exclusive prefix sum over the chunks, for one channel of one line: replaces each chunk's own
// contribution with the moments that it starts from.
void hand_on(inout vec4 total, int channel) {
    [[unroll]] for (int i = 0; i < CHUNKS; i++) {
        vec4 own = chunk_moments[channel][i][lane];
        chunk_moments[channel][i][lane] = total;
        total = total * chunk_fades[i] + own;
    }
}

void main() {
    vec4 total = vec4(0.0);
    for (int first_cell = 0; first_cell < p.cells; first_cell += ROUND_CELLS) {
        int start = first_cell + chunk * CHUNK_CELLS;
        // These loads need nothing from the group, so they start first.
        vec3 heads[CHUNK_CELLS];
        [[unroll]] for (int i = 0; i < CHUNK_CELLS; i++) heads[i] = fetch(means, texel_of(start + i)).rgb;
        describe_steps(first_cell);
        if (lane == 0) chunk_fades[chunk] = fade(start, start + CHUNK_CELLS);
        barrier();
        vec3 rays[CHUNK_CELLS];
        Moments own = sweep_chunk(first_cell, heads, rays);
        [[unroll]] for (int i = 0; i < 3; i++) chunk_moments[i][chunk][lane] = own[i];
        barrier();
        if (chunk < 3) hand_on(total, chunk);
        barrier();
        Moments handed;
        [[unroll]] for (int i = 0; i < 3; i++) handed[i] = chunk_moments[i][chunk][lane];
        store_chunk(first_cell, rays, handed);
        barrier();
    }
}
