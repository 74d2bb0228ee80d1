/* vkfx
images = ["fronts", "backs", "radii"]
outputs = ["bands"]
tile = [16, 8]

[data]
cells = "ivec2"
apron = "int"  # the cells that the widest blur reaches, up to MAX_APRON

[sizes]
max_apron = 12  # the widest blur, in cells
bands = 3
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
const int STRIDE = TILE.x + 2 * MAX_APRON;
const int CELLS = STRIDE * (TILE.y + 2 * MAX_APRON);
// The weight of a sharp cell as the grid is enlarged, against 1 for a blurred one.
const float SHARP_WEIGHT = 1.0 / 512.0;

// The threads take the tile's left half and then its right, so that neighbours read different banks.
layout(local_size_x = TILE.x / 2, local_size_y = TILE.y, local_size_z = 2) in;

shared uvec2 colors[CELLS];
// For each cell, two half floats: the blur radius, and the coverage that its disc gives each cell it
// reaches.
shared uint discs[CELLS];
// The least and greatest signed radius in the tile, stored as MAX_APRON − least and MAX_APRON + greatest.
// Both are then non-negative floats, which sort as their bits do, so `atomicMax` works on them.
shared uint foremost, hindmost;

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

ivec2 in_tile() { return ivec2(gl_LocalInvocationID.xy) + ivec2(gl_LocalInvocationID.z * gl_WorkGroupSize.x, 0); }

void load_tile() {
    ivec2 span = TILE + 2 * p.apron;
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * TILE - p.apron;
    float least = float(MAX_APRON), greatest = -least;
    for (int y = in_tile().y; y < span.y; y += TILE.y) {
        for (int x = in_tile().x; x < span.x; x += TILE.x) {
            ivec2 index = corner + ivec2(x, y);
            ivec2 mirrored = max(index, -1 - index);
            mirrored = max(min(mirrored, 2 * p.cells - 1 - mirrored), 0);
            vec4 cell = fetch(radii, mirrored), color = fetch(fronts, mirrored);
            colors[y * STRIDE + x] = pack_color(color);
            discs[y * STRIDE + x] = pack_halves(vec4(cell.x, cell.y / area(cell.x), 0.0, 0.0)).x;
            least = min(least, cell.x);
            greatest = max(greatest, cell.z);
        }
    }
    atomicMax(foremost, floatBitsToUint(float(MAX_APRON) - least));
    atomicMax(hindmost, floatBitsToUint(float(MAX_APRON) + greatest));
}

// Accumulates every cell in reach except the thread's own, in sets of four that lie equally far away.
// `layered` is false if no surface near the workgroup is in front of another, which halves the work.
void gather(inout Sum before, inout Sum behind, float back, float widest, bool layered) {
    int middle = (in_tile().y + p.apron) * STRIDE + in_tile().x + p.apron;
    float reach = min(widest + 0.5, float(p.apron) + 0.999);
    for (int y = 0; y <= int(reach); y++) {
        int last = int(sqrt(max(reach * reach - float(y * y), 0.0)));
        for (int x = 1; x <= last; x++) {
            float apart = length(vec2(x, y)), seen = within(back, apart);
            ivec4 offsets = ivec2(y * STRIDE + x, x * STRIDE - y).xyxy * ivec4(1, 1, -1, -1);
            [[unroll]] for (int i = 0; i < 4; i++) {
                vec4 color = unpack_color(colors[middle + offsets[i]]);
                vec2 disc = unpackHalf2x16(discs[middle + offsets[i]]);
                float covering = layered ? disc.y * is_before(disc.x, back) : 0.0;
                if (layered) add(before, color, covering * within(disc.x, apart));
                add(behind, color, (disc.y - covering) * area(disc.x) * seen);
            }
        }
    }
}

void store(int band, ivec2 index, vec4 value) { imageStore(bands, index + ivec2(0, band * p.cells.y), storable(value)); }

void main() {
    if (gl_LocalInvocationIndex == 0) foremost = hindmost = 0u;
    barrier();
    load_tile();
    barrier();
    ivec2 index = ivec2(gl_WorkGroupID.xy) * TILE + in_tile();
    if (!is_inside(index, p.cells)) return;

    vec4 cell = fetch(radii, index), front = fetch(fronts, index);
    float share = cell.y, back = cell.z, covering = share * is_before(cell.x, back);
    Sum before = Sum(vec4(0.0), 0.0), behind = before;
    add(before, front, covering / max(area(cell.x), 1.0));
    add(behind, front, share - covering);
    add(behind, fetch(backs, index), max(1.0 - share, 1e-3));
    vec2 range = (uintBitsToFloat(uvec2(foremost, hindmost)) - float(MAX_APRON)) * vec2(-1.0, 1.0);
    if (is_before(range.x, range.y) > 0.0) gather(before, behind, back, max(-range.x, range.y), true);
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
