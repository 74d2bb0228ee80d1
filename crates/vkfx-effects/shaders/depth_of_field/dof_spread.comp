/* vkfx
images = ["fronts", "backs", "radii"]
outputs = ["bands"]
tile = [16, 8]

[data]
cells = "ivec2"
reach = "float"  # in cells; no blur goes further, and it is less than APRON + 1

[sizes]
bands = 3

[variants]
# The cells that a group loads on each side of its tile. With fewer, over twice as many groups fit at once.
apron = [6, 12]
*/
// Spreads every cell over its disc, by gathering all the cells that reach each one.
//
// A neighbour in front of this cell's back surface spreads by its own radius, and the summed weights of
// such discs give the foreground's coverage. All other neighbours are blurred by the back surface's radius.
// So nothing bleeds over a nearer, sharper surface, and a blurred edge reveals an estimate of what it
// hides.
//
// No cell is skipped, so a disc is round and free of noise. That is over a hundred taps, which come
// from shared memory as half floats, and go only as far as the widest disc near the group.

#include "dof_lens.glsl"

const ivec2 TILE = ivec2(TILE_WIDTH, TILE_HEIGHT);
const int THREADS = TILE.x * TILE.y;
const ivec2 SPAN = ivec2(TILE_WIDTH + 2 * APRON, TILE_HEIGHT + 2 * APRON);
const int CELLS = (TILE_WIDTH + 2 * APRON) * (TILE_HEIGHT + 2 * APRON);
// No radius is larger.
const float RADIUS_BOUND = 16.0;
// The weight of a sharp cell as the grid is enlarged, against 1 for a blurred one.
const float SHARP_WEIGHT = 1.0 / 512.0;

layout(local_size_x = TILE.x, local_size_y = TILE.y) in;

shared uvec2 colors[CELLS];
// For each cell, two half floats: the blur radius, and the coverage that its disc gives each cell it
// reaches.
shared uint discs[CELLS];
// The least and greatest signed radius in the tile, stored as RADIUS_BOUND − least and RADIUS_BOUND + greatest.
// Both are then non-negative floats, which sort as their bits do, so `atomicMax` works on them.
shared uint foremost, hindmost;
// Not 0 if any cell of the tile holds two surfaces.
shared uint has_edges;

struct Sum {
    vec4 color;
    float weight;
};

void add(inout Sum sum, vec4 color, float weight) {
    sum.color += weight * color;
    sum.weight += weight;
}

// The area of a disc whose rim fades out over one cell.
float area(float radius) { return PI * radius * radius + PI / 12.0; }

float within(float radius, float apart) { return clamp(abs(radius) + (0.5 - apart), 0.0, 1.0); }

// How surely a surface with this radius is in front of `back`, from 0 to 1. The margin keeps a sloping
// surface from occluding itself.
float is_before(float radius, float back) { return clamp((2.0 * back - 1.0) - 2.0 * radius, 0.0, 1.0); }

// At full precision a colour may be too bright for half floats. It is then stored scaled down, and
// the sign of its alpha says so.
const float BRIGHT_SCALE = 65536.0;

uvec2 pack_color(vec4 color) {
    if (!VKFX_HALF_OUTPUT) {
        color.a = abs(color.a);
        if (brightest(abs(color.rgb)) > MAX_HALF) color = vec4(color.rgb / BRIGHT_SCALE, -max(color.a, 1e-4));
        color = clamp(color, -MAX_HALF, MAX_HALF);
    }
    return uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba));
}

vec4 unpack_color(uvec2 words) {
    vec4 color = unpack_halves(words);
    return !VKFX_HALF_OUTPUT && color.a < 0.0 ? vec4(color.rgb * BRIGHT_SCALE, -color.a) : color;
}

// The thread's cell in the tile.
int middle() { return (int(gl_LocalInvocationID.y) + APRON) * SPAN.x + int(gl_LocalInvocationID.x) + APRON; }

// The loop is unrolled, so that all of a thread's loads are in flight at once.
void load_tile() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * TILE - APRON;
    float least = RADIUS_BOUND, greatest = -least, least_share = 1.0;
    [[unroll]] for (int first = 0; first < CELLS; first += THREADS) {
        int at = min(first + int(gl_LocalInvocationIndex), CELLS - 1);
        ivec2 index = corner + ivec2(uint(at) % SPAN.x, uint(at) / SPAN.x);
        ivec2 mirrored = max(index, -1 - index);
        mirrored = max(min(mirrored, 2 * p.cells - 1 - mirrored), 0);
        vec4 cell = fetch(radii, mirrored), color = fetch(fronts, mirrored);
        if (first + int(gl_LocalInvocationIndex) < CELLS) {
            colors[at] = pack_color(color);
            discs[at] = pack_halves(vec4(cell.x, cell.y / area(cell.x), 0.0, 0.0)).x;
        }
        least = min(least, cell.x);
        greatest = max(greatest, cell.z);
        least_share = min(least_share, cell.y);
    }
    atomicMax(foremost, floatBitsToUint(RADIUS_BOUND - least));
    atomicMax(hindmost, floatBitsToUint(RADIUS_BOUND + greatest));
    if (least_share < 1.0) atomicOr(has_edges, 1u);
}

// Accumulates every cell in reach except the thread's own, in sets of four that lie equally far away.
// `layered` is false if the workgroup sees a single surface, which saves over half of the work.
void gather(inout Sum before, inout Sum behind, float back, float widest, bool layered) {
    float reach = min(widest + 0.5, p.reach);
    for (int y = 0; y <= int(reach); y++) {
        int last = int(sqrt(max(reach * reach - float(y * y), 0.0)));
        ivec4 cells = middle() + y * ivec4(SPAN.x, -1, -SPAN.x, 1);
        for (float x = 1.0; x <= float(last); x++) {
            float apart = length(vec2(x, y)), seen = within(back, apart);
            cells += ivec4(1, SPAN.x, -1, -SPAN.x);
            [[unroll]] for (int i = 0; i < 4; i++) {
                vec4 color = unpack_color(colors[cells[i]]);
                if (layered) {
                    vec2 disc = unpackHalf2x16(discs[cells[i]]);
                    float covering = disc.y * is_before(disc.x, back);
                    add(before, color, covering * within(disc.x, apart));
                    add(behind, color, (disc.y - covering) * area(disc.x) * seen);
                } else {
                    behind.color += seen * color;
                }
            }
            if (!layered) behind.weight += 4.0 * seen;
        }
    }
}

void store(int band, ivec2 index, vec4 value) { imageStore(bands, index + ivec2(0, band * p.cells.y), storable(value)); }

void main() {
    if (gl_LocalInvocationIndex == 0) foremost = hindmost = has_edges = 0u;
    barrier();
    load_tile();
    barrier();
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, p.cells)) return;

    vec4 cell = fetch(radii, index), front = fetch(fronts, index);
    float share = cell.y, back = cell.z, covering = share * is_before(cell.x, back);
    Sum before = Sum(vec4(0.0), 0.0), behind = before;
    add(before, front, covering / max(area(cell.x), 1.0));
    add(behind, front, share - covering);
    add(behind, fetch(backs, index), max(1.0 - share, 1e-3));
    vec2 range = (uintBitsToFloat(uvec2(foremost, hindmost)) - RADIUS_BOUND) * vec2(-1.0, 1.0);
    if (has_edges != 0u || is_before(range.x, range.y) > 0.0) gather(before, behind, back, max(-range.x, range.y), true);
    else gather(before, behind, back, abs(back), false);

    vec4 cover = before.color / max(before.weight, 1.0), seen = behind.color / behind.weight;
    float clear = max(1.0 - before.weight, 0.0);
    // A back surface that is blurred in front of the focus also covers the sharp pixels beside it.
    float near = clamp(-2.0 * back - 1.0, 0.0, 1.0);
    cover += near * clear * seen;
    clear *= 1.0 - near;
    float weight = max(cell.w, SHARP_WEIGHT) * clear;
    store(DOF_OVER, index, cover);
    store(DOF_UNDER, index, weight * seen);
    store(DOF_SHARES, index, vec4(1.0 - clear, weight, 0.0, 0.0));
}
