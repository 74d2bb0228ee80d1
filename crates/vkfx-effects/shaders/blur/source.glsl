// Reads the picture to be blurred, or only its highlights.

#include "selection.glsl"

// The selection only multiplies, so NaN and infinity still reach the kernel's sums, where they are
// detected. Steps that are fused into the loads may hide them, and then this sum of the texels shows them.
vec4 hidden_sum = vec4(0.0);

vec4 source_color(vec4 texel, ivec2 index) {
    if (loads_hide_faults()) hidden_sum += texel;
    return selected(loaded(texel, index, p.source_size));
}

vec4 fetch_source(ivec2 index) { return source_color(fetch(source, index), index); }

vec4 fetch_finite_source(ivec2 index) { return selected(loaded(finite(fetch(source, index)), index, p.source_size)); }

// Whether all that `source_color` has been given is finite, given a sum to which every result contributes.
bool source_was_finite(vec4 sum) { return surely_within(loads_hide_faults() ? sum + hidden_sum : sum, MAX_FLOAT); }
