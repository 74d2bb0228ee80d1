// Reading the picture to be blurred, or only its highlights: SELECTION says which, by `p.rule`.

#include "include/highlights.glsl"

const int SELECT_ALL = 0;
const int SELECT_BRIGHT_PIXELS = 1;

vec4 selected(vec4 texel) {
    if (SELECTION == SELECT_ALL) return texel;
    vec3 rgb = texel.rgb;
    return vec4(SELECTION == SELECT_BRIGHT_PIXELS ? bright_pixels(rgb, p.rule) : excess_light(rgb, p.rule), 0.0);
}

// Selecting only multiplies, so bad values still show in a kernel's sums.
vec4 fetch_source(ivec2 index) { return selected(fetch(source, index)); }

vec4 fetch_finite_source(ivec2 index) { return selected(finite(fetch(source, index))); }
