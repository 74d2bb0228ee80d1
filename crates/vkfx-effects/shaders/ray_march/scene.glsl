// The built-in scene: a broken ring and a ruined aqueduct, standing in still water at sundown.
//
// The tracer needs what is listed here, and nothing else. A scene may read `p.sun`, the direction
// towards the sun, and `p.phase`, which runs from 0 to 1 over the loop.
//
//   PARTS, part_bounds, part_distance   solids, each in a box and a frame of its own
//   part_material                       their surfaces
//   surface_shift                       how they have moved
//
// and, from surroundings.glsl:
//
//   ground_material                     the surface of the plane y = 0
//   WATER_SMEAR                         how far fine ripples scatter a reflection, in radians
//   SUNLIGHT, skylight, sky, haze       light and air

#include "surroundings.glsl"

// Shapes. Their distances also shape shadows, so each is continuous even where it repeats.

// Nearest first, as the camera usually stands, so that a hit cuts short the parts behind it.
const int CAUSEWAY = 0, ALTAR = 1, RING = 2, SHARDS = 3, STONES = 4, AQUEDUCT = 5, PARTS = 6;

const vec3 RING_CENTRE = vec3(2.6, 5.4, -5.6);
const float RING_RADIUS = 7.6;
const int RING_BLOCKS = 31;  // that still stand
const float BLOCK_ANGLE = TAU / 36.0;
const float GAP_BEARING = 0.85;  // radians from the ring's right, upwards
const float INLAY_RADIUS = 7.4;
const vec2 CLOAK = vec2(0.45, 1.42);  // the heights of its hem and its shoulders
const float ARCH_SPAN = 5.0;
const vec2 MASONRY_BLOCK = vec2(0.9, 0.5);

mat3 about_y(float angle) {
    return mat3(cos(angle), 0.0, -sin(angle), 0.0, 1.0, 0.0, sin(angle), 0.0, cos(angle));
}

// The signed distance to a bevelled box, given how far the point lies beyond each pair of faces.
float solid(vec3 beyond, float bevel) {
    beyond += bevel;
    return length(max(beyond, 0.0)) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0) - bevel;
}

float box(vec3 at, vec3 half_size, float bevel) { return solid(abs(at) - half_size, bevel); }

float drum(vec3 at, float radius, float top) {
    return solid(vec3(length(at.xz) - radius, at.y - top, -1.0), 0.03);
}

// Stepping stones along z. Only the two nearest can matter.
float causeway(vec3 at) {
    float nearest = 1e3;
    float first = clamp(floor(at.z / 1.25), 0.0, 12.0);
    [[unroll]] for (int i = 0; i < 2; i++) {
        float slab = first + float(i), chance = fract(slab * 0.618);
        vec3 from = at - vec3(0.3 * chance - 0.15, 0.0, 1.25 * slab);
        from.xz *= turn(0.3 * fract(slab * 0.71) - 0.15);
        vec3 half_size = vec3(0.7 - 0.2 * fract(slab * 0.37), 0.09, 0.42);
        nearest = min(nearest, box(from, half_size, 0.06));
    }
    return nearest;
}

// How far the cloak is blown towards -x at this height.
float billow(float height, float phase) {
    float down = CLOAK.y - height;
    return down * down * (0.13 + 0.03 * sin(TAU * 12.0 * phase + 4.0 * height));
}

float cloak(vec3 at) {
    float height = clamp(at.y, CLOAK.x, CLOAK.y), down = CLOAK.y - height;
    vec3 from_spine = vec3(at.x + billow(height, p.phase), at.y - height, at.z);
    return 0.85 * (length(from_spine) - 0.15 - 0.13 * down * down);
}

// Three steps, and someone on top of them to give the scale.
float altar(vec3 at) {
    float steps = min(drum(at, 2.6, 0.15), min(drum(at, 2.0, 0.3), drum(at, 1.4, 0.45)));
    float head = length(vec3(at.x, at.y - clamp(at.y, 1.62, 1.66), at.z)) - 0.095;
    float staff = length(vec3(at.x - 0.2 - 0.08 * at.y, max(at.y - 1.95, 0.0), at.z)) - 0.016;
    float reach = clamp(at.x, 0.0, 0.3);
    float arm = 0.85 * (length(at - vec3(reach, 1.42 - 0.6 * reach, 0.0)) - 0.045);
    return min(min(steps, staff), min(cloak(at), min(head, arm)));
}

// The angular position on the ring, in blocks, anticlockwise from the gap.
float ring_station(vec3 at) {
    vec2 opposite = -at.xy * turn(GAP_BEARING);
    return atan(opposite.y, opposite.x + 1e-9) / BLOCK_ANGLE + 0.5 * float(RING_BLOCKS);
}

// Wedges of uneven depth, with a channel in each face for the inlay.
float ring(vec3 at) {
    float radius = length(at.xy), station = ring_station(at);
    float outwards = radius - RING_RADIUS;
    float first = clamp(floor(station - 0.5), 0.0, float(RING_BLOCKS - 2));
    float nearest = 1e3;
    [[unroll]] for (int i = 0; i < 2; i++) {
        float block = first + float(i), chance = fract(block * 0.382);
        float along = radius * sin((abs(station - block - 0.5) - 0.5) * BLOCK_ANGLE) - 0.004;
        float proud = 0.1 * chance + (fract(block / 3.0 + 0.1) < 0.3 ? 0.22 : 0.0);
        float across = abs(outwards - 0.5 * proud) - 0.62 - 0.5 * proud;
        nearest = min(nearest, solid(vec3(along, across, abs(at.z) - 0.7), 0.08));
    }
    float channel = max(abs(radius - INLAY_RADIUS) - 0.07, 0.62 - abs(at.z));
    return max(nearest, -channel);
}

// The blocks that have left the ring, in a frame whose x points out through the gap.
const vec4 PIECES[] = vec4[](  // place and size
    vec4(0.35, -2.3, 0.1, 0.56), vec4(0.2, 2.35, -0.1, 0.54), vec4(1.2, 0.85, 0.3, 0.46),
    vec4(0.7, -0.7, -0.3, 0.38), vec4(2.4, -0.6, 0.2, 0.3), vec4(2.9, 1.2, -0.2, 0.2),
    vec4(2.0, -1.9, 0.4, 0.15), vec4(3.8, 0.1, 0.0, 0.12), vec4(-0.4, 0.5, 0.2, 0.14));

// How far a shard has drifted along x.
float shard_drift(int i, float phase) { return 0.12 * sin(TAU * 3.0 * phase + 2.4 * float(i)); }

float shard(int i, vec3 at) {
    vec3 from = at - PIECES[i].xyz;
    from.x -= shard_drift(i, p.phase);
    from.xy *= turn(0.7 * float(i) - 0.45);
    from.yz *= turn(0.3 + 0.9 * float(i));
    return box(from, PIECES[i].w * vec3(1.0, 0.9, 1.1), 0.05);
}

float shards(vec3 at) {
    float nearest = 1e3;
    [[unroll]] for (int i = 0; i < PIECES.length(); i++) nearest = min(nearest, shard(i, at));
    return nearest;
}

// A row of tapering monoliths.
float stones(vec3 at) {
    const vec4 slabs[] = vec4[](  // x, z, height and lean
        vec4(0.0, 0.0, 6.4, 0.05), vec4(-0.3, -8.0, 4.2, -0.08), vec4(-0.2, -20.0, 6.2, 0.02),
        vec4(0.0, -38.0, 4.4, 0.1));
    float nearest = 1e3;
    [[unroll]] for (int i = 0; i < slabs.length(); i++) {
        vec3 from = at - vec3(slabs[i].x, 0.0, slabs[i].y);
        from.xy *= turn(slabs[i].w);
        vec3 fracture = normalize(vec3(0.6 * sin(2.0 + 4.0 * float(i)), 1.0, 0.2));
        float top = dot(from - vec3(0.0, slabs[i].z, 0.0), fracture);
        vec2 sides = abs(from.xz) - vec2(0.7, 0.5) + 0.03 * from.y;
        nearest = min(nearest, max(solid(vec3(sides, -1.0), 0.06), top));
    }
    return nearest;
}

// Negative inside a row of round-headed openings.
float arches(vec2 at, float span, float radius, float spring) {
    float across = at.x - span * round(at.x / span);
    return length(vec2(across, max(at.y - spring, 0.0))) - radius;
}

// The distance to the part of the aqueduct's wall that still stands: stacks of blocks, up to a ragged
// skyline.
float ruin(vec2 at) {
    const vec2 block = MASONRY_BLOCK;
    float nearest = 0.45 * block.x, highest = 0.0;
    [[unroll]] for (int i = 0; i < 2; i++) {
        float x = block.x * (floor(at.x / block.x) + float(i));
        float skyline = 10.9 + 2.3 * sin(0.17 * x + 1.9) + 0.9 * sin(0.5 * x) - 0.5 * max(x + 1.0, 0.0);
        float top = block.y * floor(skyline / block.y + fract(0.69 * x));
        nearest = min(nearest, solid(vec3(abs(at.x - x) - 0.55 * block.x, at.y - top, -1.0), 0.04));
        highest = max(highest, top);
    }
    // Stacks farther off are at least half a block away, and rise no faster than this.
    return max(nearest, 0.5 * (at.y - highest - 2.0));
}

// Two tiers of arches along x.
float aqueduct(vec3 at) {
    float lower = solid(vec3(-arches(at.xy, ARCH_SPAN, 1.85, 5.2), at.y - 7.9, abs(at.z) - 0.75), 0.04);
    float openings = arches(at.xy, ARCH_SPAN / 3.0, 0.55, 9.2);
    float upper = solid(vec3(-openings, abs(at.y - 9.1) - 1.3, abs(at.z) - 0.5), 0.04);
    float cornice = solid(vec3(-1.0, abs(at.y - 7.9) - 0.13, abs(at.z) - 0.92), 0.03);
    float pier = abs(at.x - ARCH_SPAN * (floor(at.x / ARCH_SPAN) + 0.5));
    float foot_or_spring = abs(abs(at.y - 2.55) - 2.55);
    float collars = solid(vec3(pier - 0.8, foot_or_spring - 0.16, abs(at.z) - 0.9), 0.03);
    float whole = min(min(lower, upper), min(cornice, collars));

    return max(max(whole, ruin(at.xy)), abs(at.x + 27.5) - 35.9);
}

Bounds part_bounds(int part) {
    const float reach = RING_RADIUS + 1.0;
    const mat3 ring_axes = about_y(-0.3);
    switch (part) {
    case CAUSEWAY:
        return Bounds(vec3(-0.6, 0.0, 3.1), about_y(-0.2), vec3(-1.0, -0.1, -0.6), vec3(1.0, 0.12, 16.9));
    case ALTAR:
        return Bounds(vec3(0.0), mat3(1.0), vec3(-2.7, -0.1, -2.7), vec3(2.7, 2.05, 2.7));
    case RING:
        return Bounds(RING_CENTRE, ring_axes, vec3(-reach, -reach, -0.85), vec3(reach, reach, 0.85));
    case SHARDS:
        mat3 axes = ring_axes * mat3(turn(GAP_BEARING));
        return Bounds(RING_CENTRE + RING_RADIUS * axes[0], axes, vec3(-0.9, -3.3, -1.1), vec3(4.2, 3.3, 1.2));
    case STONES:
        return Bounds(vec3(19.0, 0.0, -7.0), about_y(-0.13), vec3(-1.8, -0.1, -38.7), vec3(1.9, 7.4, 0.7));
    default:
        return Bounds(vec3(3.6, 0.0, -26.3), about_y(0.3), vec3(-63.5, -0.1, -1.0), vec3(8.5, 10.5, 1.0));
    }
}

// `at` is in the part's frame. The result may fall short of the true distance, but not exceed it.
float part_distance(int part, vec3 at) {
    switch (part) {
    case CAUSEWAY: return causeway(at);
    case ALTAR: return altar(at);
    case RING: return ring(at);
    case SHARDS: return shards(at);
    case STONES: return stones(at);
    default: return aqueduct(at);
    }
}

// The way from a point on a surface to where it was at another phase. Ripples and clouds count as still.
vec3 surface_shift(vec3 world, float phase) {
    // A point that is rebuilt from depth is not exactly on its surface.
    const float slack = 0.02;
    Bounds bounds = part_bounds(SHARDS);
    vec3 at = in_frame(bounds, world);
    if (at == clamp(at, bounds.low, bounds.high)) {
        [[unroll]] for (int i = 0; i < PIECES.length(); i++) {
            if (shard(i, at) < slack) return bounds.axes[0] * (shard_drift(i, phase) - shard_drift(i, p.phase));
        }
    }
    if (world.y < CLOAK.x + slack || cloak(world) > slack) return vec3(0.0);
    float height = min(world.y, CLOAK.y);
    return vec3(billow(height, p.phase) - billow(height, phase), 0.0, 0.0);
}

// Surfaces. `width` is the pixel's footprint on the surface, and finer detail must fade out.

const vec3 INLAY_GLOW = vec3(0.0, 1.7, 2.4);

// How much of a pixel a line covers.
float stroke(float from_middle, float half_width, float width) {
    return clamp((half_width - abs(from_middle)) / width + 0.5, 0.0, min(1.0, 2.0 * half_width / width));
}

// The brightness of coursed masonry: each block has its own, and the joints are dark.
float masonry(vec2 at, float width) {
    vec2 grid = at / MASONRY_BLOCK;
    grid.x += 0.5 * floor(grid.y);
    vec2 to_joint = abs(grid - round(grid)) * MASONRY_BLOCK;
    float tone = 0.6 * lattice_value(ivec2(floor(grid))) - 0.3;
    float joint = stroke(min(to_joint.x, to_joint.y), 0.02, width);
    return 1.0 + resolved(2.0 * width) * (tone - 0.6 * joint);
}

// `at` is in the part's frame, and `normal` in the world.
Material part_material(int part, vec3 at, vec3 normal, float width) {
    vec2 face = abs(normal.y) > 0.8 ? at.xz : vec2(at.x + at.z, at.y);
    float stains = fractal_noise(face * vec2(1.6, 1.0), 1.6 * width, 5);
    float height = part == RING ? at.y + RING_CENTRE.y : at.y;
    float tide_mark = smoothstep(0.0, 0.9, height + 0.8 * stains);
    vec3 albedo = vec3(0.4, 0.33, 0.28) * (1.0 + 0.8 * stains);
    vec3 emission = vec3(0.0);
    if (part != SHARDS) albedo *= mix(vec3(0.35, 0.45, 0.45), vec3(1.0), tide_mark);
    if (part == AQUEDUCT) albedo *= masonry(face, width);
    if (part == ALTAR && at.y > 0.47) albedo = vec3(0.3, 0.03, 0.03);
    if (part == RING) {
        float station = ring_station(at);
        float to_joint = (station - round(station)) * BLOCK_ANGLE * RING_RADIUS;
        albedo *= (0.6 + 0.9 * fract(0.618 * floor(station))) * (1.0 - stroke(to_joint, 0.035, width));
        emission = INLAY_GLOW * stroke(length(at.xy) - INLAY_RADIUS, 0.035, width);
    }

    vec2 grain = 0.1 * resolved(4.0 * width) * sloped_noise(4.0 * face).yz;
    grain += 0.08 * resolved(13.0 * width) * sloped_noise(13.0 * face).yz;
    return Material(albedo, emission, normalize(normal + vec3(grain, 0.5 * grain.y)), 0.0);
}
