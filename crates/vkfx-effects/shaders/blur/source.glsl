// Reads the picture to be blurred, or only its highlights. The SELECTION variant says which, and `p.rule`
// holds the threshold.

#include "include/highlights.glsl"

vec4 selected(vec4 texel) {
    if (SELECTION == SELECTION_ALL) return texel;
    vec3 rgb = texel.rgb;
    return vec4(SELECTION == SELECTION_BRIGHT_PIXELS ? bright_pixels(rgb, p.rule) : excess_light(rgb, p.rule), 0.0);
}

// The selection only multiplies, so NaN and infinity still reach the kernel's sums, where they are
// detected.
vec4 fetch_source(ivec2 index) { return selected(fetch(source, index)); }

vec4 fetch_finite_source(ivec2 index) { return selected(finite(fetch(source, index))); }
