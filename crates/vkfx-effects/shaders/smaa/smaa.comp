/* vkfx
about = "Smooths jagged edges by subpixel morphological antialiasing, and leaves corners and textures sharp. It needs no motion vectors, and works best after `tonemap`, and before `grain` or `sharpen`."
custom = true
fused = true
images = ["source"]
tile = [32, 16]

[params]
threshold = { type = "float", default = 0.08, range = [0, 1], about = "The least difference in colour that makes an edge, where black to white is about 1. Lower values smooth fainter edges, and take longer." }
*/
// Morphological antialiasing, after Reshetov's MLAA and the SMAA of Jimenez et al. It finds the edges between
// pixels, follows each to the ends of its stair step, rebuilds the line that made the steps, and blends the
// two pixels by the areas that the line cuts from them.
//
// SMAA takes three passes, with an image between each. Here a workgroup does it all for one tile, so that
// memory sees one read and one write of the picture. Few pixels lie on edges, but most subgroups contain one,
// so the costly stages work through a list, which keeps their threads busy:
//
//   1. List the candidates: all pairs of neighbours that differ enough.
//   2. Keep those that are aliased edges (`edges.glsl`).
//   3. Find the line through each edge, and from it two blending weights (`lines.glsl`).
//   4. Blend each pixel with its neighbours.
//
// Searches read the picture itself, so a tile needs no halo and leaves no seam. In noise every pair is a
// candidate, which takes six times as long as a copy.

#include "include/neighbours.glsl"

layout(local_size_x = TILE_WIDTH / 2, local_size_y = TILE_HEIGHT / 2) in;
const uint COLUMN_HEIGHT = 4;

#include "include/four_pixels.glsl"
#include "edges.glsl"
#include "lines.glsl"

const int THREADS = TILE.x * TILE.y / PIXELS;
// Each pixel owns the edges above it and to its left. The rim is the edges below and right of the tile.
const int RIM_EDGES = TILE.x + TILE.y;
// A pixel's four weights are the bytes of one word, in which 255 stands for this weight.
const float MAX_WEIGHT = 0.5;

shared int candidate_count, edge_count;
// The candidates, and then the edges among them.
shared int list[2 * TILE.x * TILE.y + RIM_EDGES];
// For each pixel, the weights of its neighbours above, below, left and right.
shared uint weights[TILE.x * TILE.y];

// An entry of the list, for the edge above a pixel of the tile or to its left.
int entry_for(ivec2 local, bool is_vertical) { return local.x | local.y << 8 | int(is_vertical) << 16; }

Edge edge_of(int entry) {
    int vertical = entry >> 16;
    return Edge(tile_corner() + ivec2(entry & 255, entry >> 8 & 255), ivec2(vertical, 1 - vertical));
}

int place_of(ivec2 local) { return local.y * TILE.x + local.x; }

bool is_candidate(int entry) {
    Edge edge = edge_of(entry);
    return has_contrast(fetch_clamped(edge.pixel), fetch_clamped(edge.pixel - edge.across));
}

void list_candidates(int thread) {
    const int OWN_EDGES = 2 * PIXELS;
    bool is_right = thread >= TILE.x;
    int entries[OWN_EDGES + 1];
    entries[OWN_EDGES] = entry_for(is_right ? ivec2(TILE.x, thread - TILE.x) : ivec2(thread, TILE.y), is_right);
    uint found = thread < RIM_EDGES && is_candidate(entries[OWN_EDGES]) ? 1u << OWN_EDGES : 0u;
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        ivec2 index = in_picture(pixel_index(i)), before = max(index - 1, 0);
        vec4 color = fetch(source, index);
        if (has_contrast(color, fetch(source, ivec2(index.x, before.y)))) found |= 1u << 2 * i;
        if (has_contrast(color, fetch(source, ivec2(before.x, index.y)))) found |= 2u << 2 * i;
        entries[2 * i] = entry_for(in_tile(i), false);
        entries[2 * i + 1] = entry_for(in_tile(i), true);
    }
    // Waits for the count to be cleared. Doing that only now keeps the loads above from waiting too.
    barrier();
    [[dont_flatten]] if (found != 0) {
        int slot = atomicAdd(candidate_count, bitCount(found));
        [[unroll]] for (int i = 0; i <= OWN_EDGES; i++) {
            if ((found & 1u << i) != 0) list[slot++] = entries[i];
        }
    }
}

// Compacts the list in place, since with more shared memory fewer workgroups would fit at once. A round never
// writes beyond the entries that it has read.
void keep_edges(int thread, int candidates) {
    for (int first = 0; first < candidates; first += THREADS) {
        int entry = first + thread < candidates ? list[first + thread] : -1;
        barrier();
        if (entry >= 0 && is_aliased(edge_of(entry))) list[atomicAdd(edge_count, 1)] = entry;
    }
}

void set_weight(ivec2 index, int side, float weight) {
    ivec2 local = index - tile_corner();
    uint byte = uint(min(weight / MAX_WEIGHT, 1.0) * 255.0 + 0.5);
    if (is_inside(local, TILE)) atomicOr(weights[place_of(local)], byte << 8 * side);
}

void weigh(Edge edge) {
    vec2 pair = blending_weights(edge);
    set_weight(edge.pixel, 2 * edge.across.x, pair.x);
    set_weight(edge.pixel - edge.across, 2 * edge.across.x + 1, pair.y);
}

// A sloping line is found from both axes, so blending along both would count its area twice.
vec4 blended(vec4 color, ivec2 index, uint packed_weights) {
    vec4 four = MAX_WEIGHT * unpackUnorm4x8(packed_weights);
    bool is_vertical = four.z + four.w > four.x + four.y;
    ivec2 across = is_vertical ? ivec2(1, 0) : ivec2(0, 1);
    vec2 pair = is_vertical ? four.zw : four.xy;
    return color * (1.0 - pair.x - pair.y)
         + pair.x * finite(fetch_clamped(index - across))
         + pair.y * finite(fetch_clamped(index + across));
}

void main() {
    int thread = int(gl_LocalInvocationIndex);
    if (thread == 0) candidate_count = edge_count = 0;
    [[unroll]] for (int i = 0; i < PIXELS; i++) weights[thread + i * THREADS] = 0;
    list_candidates(thread);
    barrier();

    int candidates = candidate_count;
    [[dont_flatten]] if (candidates > 0) {
        keep_edges(thread, candidates);
        barrier();
        for (int slot = thread; slot < edge_count; slot += THREADS) weigh(edge_of(list[slot]));
        barrier();
    }

    // The pixels are fetched again, from the cache, since to hold them through the searches takes registers.
    ivec2 first = in_picture(pixel_index(0)), last = in_picture(pixel_index(PIXELS - 1));
    mat4 colors = fetch_four(source, ivec2(first.x, last.x).xyxy, ivec2(first.y, last.y).xxyy);
    [[unroll]] for (int i = 0; i < emit_count(PIXELS); i++) {
        uint packed_weights = weights[place_of(in_tile(i))];
        vec4 color = colors[i];
        [[dont_flatten]] if (packed_weights != 0) color = blended(color, pixel_index(i), packed_weights);
        emit(pixel_index(i), color, colors[i]);
    }
}
