// Reads the picture to be blurred, or only its highlights.

#include "selection.glsl"

// The selection only multiplies, so NaN and infinity still reach the kernel's sums, where they are
// detected.
vec4 fetch_source(ivec2 index) { return selected(fetch(source, index)); }

vec4 fetch_finite_source(ivec2 index) { return selected(finite(fetch(source, index))); }
