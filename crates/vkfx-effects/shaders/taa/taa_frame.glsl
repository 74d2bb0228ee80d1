// This frame's samples: the input texels under a tile, with a rim of one, in shared memory.

#include "include/columns.glsl"

const int RIM = 2 * (TILE_WIDTH + TILE_HEIGHT + 2);
// Leaves `compress` room to multiply.
const float MAX_COLOR = 1e30;

// The depth of the interpolating filter's negative lobes. A parabola through three samples would have 0.5.
const float LOBE = 0.3;
// When upscaling, a sample's weight is a Gaussian of its distance from the pixel's centre. For each further
// output pixel that a texel covers, the Gaussian gets this much narrower, and this much higher.
const float NARROWING = 5.0;
const float HEIGHTENING = 0.6;
const float MOST_FURTHER_PIXELS = 4.0;
const float LEAST_WEIGHT = 0.02;

// Colours are kept by rows and nearness by padded columns, so that neighbouring threads use different banks.
shared vec4 colors[TILE_HEIGHT + 2][TILE_WIDTH + 2];
shared float nearnesses[TILE_WIDTH + 2][TILE_HEIGHT + 4];

vec4 color_at(ivec2 local) { return colors[local.y + 1][local.x + 1]; }

float nearness_at(ivec2 local) { return nearnesses[local.x + 1][local.y + 1]; }

ivec2 tile_corner() { return ivec2(gl_WorkGroupID.xy) * ivec2(TILE_WIDTH, TILE_HEIGHT); }

ivec2 in_tile(int i) { return place_in_columns(4u) + ivec2(0, i * int(gl_WorkGroupSize.y)); }

ivec2 in_frame(ivec2 texel) { return clamp(texel, ivec2(0), p.source_size - 1); }

// An output pixel's centre among the input's texels, allowing for the jitter.
vec2 among_texels(ivec2 index) { return vec2(index) * p.texels_per_pixel + p.origin; }

ivec2 nearest_texel(ivec2 index) { return ENLARGES == 1 ? ivec2(floor(among_texels(index))) : index + p.first_texel; }

// Depth from 0 at the far plane to 1 at the near one.
float nearness_of(float depth) { return clamp(depth * p.nearness_from_depth.x + p.nearness_from_depth.y, 0.0, 1.0); }

// A thread loads a texel for each of its pixels, and the first threads load one of the rim too.
ivec2 loaded_texel(int i) {
    return i < PIXELS ? in_tile(i) : rim_of_tile(min(int(gl_LocalInvocationIndex), RIM - 1), ivec2(TILE_WIDTH, TILE_HEIGHT));
}

// The caller adds the barrier.
void load_frame() {
    vec4 loaded[PIXELS + 1], sum = vec4(0.0);
    float depths[PIXELS + 1];
    bool is_opaque = true;
    [[unroll]] for (int i = 0; i <= PIXELS; i++) {
        ivec2 texel = in_frame(nearest_texel(tile_corner()) + loaded_texel(i));
        loaded[i] = fetch(source, texel);
        depths[i] = fetch(depth, texel).x;
        sum += abs(loaded[i]);
        is_opaque = is_opaque && loaded[i].a == 1.0;
    }
    // With alpha as the constant 1, the compiler removes half of the curve.
    [[dont_flatten]] if (is_opaque && surely_within(sum, MAX_COLOR)) {
        [[unroll]] for (int i = 0; i <= PIXELS; i++) loaded[i] = compress(vec4(loaded[i].rgb, 1.0));
    } else {
        [[unroll]] for (int i = 0; i <= PIXELS; i++) loaded[i] = compress(clamp(finite(loaded[i]), -MAX_COLOR, MAX_COLOR));
    }
    [[unroll]] for (int i = 0; i <= PIXELS; i++) {
        if (i < PIXELS || gl_LocalInvocationIndex < RIM) {
            ivec2 at = loaded_texel(i) + 1;
            colors[at.y][at.x] = loaded[i];
            nearnesses[at.x][at.y] = nearness_of(depths[i]);
        }
    }
}

// The sample that is nearest to an output pixel.
struct Footprint {
    ivec2 texel;
    ivec2 local;  // the same texel in shared memory
    vec2 offset;  // from the sample to the pixel's centre, in texels
};

Footprint footprint_of(ivec2 local) {
    ivec2 index = tile_corner() + local, texel = nearest_texel(index);
    if (ENLARGES == 0) return Footprint(texel, local, p.first_offset);
    local = clamp(texel - nearest_texel(tile_corner()), ivec2(0), ivec2(TILE_WIDTH, TILE_HEIGHT) - 1);
    return Footprint(texel, local, among_texels(index) - vec2(texel) - 0.5);
}

// What this frame says of an output pixel.
struct Neighbourhood {
    vec4 color;  // interpolated at its centre
    vec4 least;
    vec4 greatest;
};

// A young history has too few samples for a narrow Gaussian, which would show as a grid of dots. So it narrows
// with `maturity`, from 0 to 1.
float sample_weight(vec2 offset, float maturity) {
    if (ENLARGES == 0) return 1.0;
    float further = min(p.zoom.x * p.zoom.y - 1.0, MOST_FURTHER_PIXELS) * maturity;
    return exp2(-NARROWING * further * dot(offset, offset)) * (1.0 + HEIGHTENING * further) + LEAST_WEIGHT;
}

// Takes six samples: the four around the pixel's centre, and one more on each axis for the filter's lobes.
Neighbourhood neighbourhood(Footprint footprint) {
    ivec2 local = footprint.local, way = mix(ivec2(1), ivec2(-1), lessThan(footprint.offset, vec2(0.0)));
    vec4 nearest = color_at(local), corner = color_at(local + way);
    vec4 ahead_x = color_at(local + ivec2(way.x, 0)), behind_x = color_at(local - ivec2(way.x, 0));
    vec4 ahead_y = color_at(local + ivec2(0, way.y)), behind_y = color_at(local - ivec2(0, way.y));

    vec2 share = abs(footprint.offset), behind = -LOBE * share * (1.0 - share);
    float diagonal = share.x * share.y;
    vec2 ahead = share - diagonal + behind;
    vec4 color = (1.0 - diagonal - ahead.x - ahead.y - behind.x - behind.y) * nearest + diagonal * corner
               + ahead.x * ahead_x + behind.x * behind_x + ahead.y * ahead_y + behind.y * behind_y;

    vec4 least = min(min(min(ahead_x, behind_x), min(ahead_y, behind_y)), min(nearest, corner));
    vec4 greatest = max(max(max(ahead_x, behind_x), max(ahead_y, behind_y)), max(nearest, corner));
    return Neighbourhood(clamp(color, least, greatest), least, greatest);
}
