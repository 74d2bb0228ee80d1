// The grid on which occlusion is found. Each *cell* stands for 2 × 2 pixels, and has the surface of the top
// left one.
//
// Depth is kept as *nearness*, from 0 on the background to 1 at the near plane. On any plane it is linear
// across the picture, so one nearness and a slope predict a flat surface exactly.

// The sampling pattern repeats after this many cells.
const int AO_PERIOD = AO_TRACE_PERIOD;

// Where a cell lies in a deinterleaved image. That has one *layer* for each place in the pattern, so cells that
// sample in the same direction are neighbours in memory, and so are their taps.
ivec2 ao_deinterleaved(ivec2 cell, ivec2 layer_size) {
    ivec2 in_layer = ivec2(uvec2(cell) / AO_PERIOD);
    // This is in_layer + (cell % AO_PERIOD) * layer_size, with the remainder multiplied out.
    return cell * layer_size + in_layer * (1 - AO_PERIOD * layer_size);
}

float ao_nearness(sampler2D depth, ivec2 pixel, float far_depth) {
    return abs(clamp(fetch_depth(depth, pixel), 0.0, 1.0) - far_depth);
}

// A *surface* is a nearness whose lowest bits hold a thickness, in radii. That halves the memory that taps read, and
// changes the nearness too little to matter.
const uint AO_THICKNESS_BITS = 7u;
const float AO_THICKNESS_STEP = 0.22;

float ao_with_thickness(float nearness, float thickness) {
    uint steps = uint(thickness / AO_THICKNESS_STEP + 0.5);
    return uintBitsToFloat(floatBitsToUint(nearness) & ~AO_THICKNESS_BITS | steps);
}

float ao_thickness(float surface) { return float(floatBitsToUint(surface) & AO_THICKNESS_BITS) * AO_THICKNESS_STEP; }

// Slopes are stored relative to the nearness, and scaled into the range of half floats.
const float AO_SLOPE_SCALE = 128.0;

vec2 ao_encode_slope(vec2 per_cell, float nearness) { return per_cell * (AO_SLOPE_SCALE / nearness); }

vec2 ao_decode_slope(vec2 stored, float nearness) { return stored * (nearness / AO_SLOPE_SCALE); }

// The change in nearness that moves a surface by the width of one cell.
float ao_cell_depth(vec4 scales, float nearness) { return max(scales.x * nearness + scales.y, 1e-30); }

// The radius, in cells.
float ao_reach(vec4 scales, float nearness) { return scales.z * nearness + scales.w; }
