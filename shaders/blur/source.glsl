// Reading the picture to be blurred, or only its highlights: SELECTION says which, by `p.rule`.

#include "include/highlights.glsl"

const int SELECT_ALL = 0;
const int SELECT_HARD = 1;

vec4 selected(vec4 texel) {
    if (SELECTION == SELECT_ALL) return texel;
    vec3 rgb = texel.rgb;
    return vec4(SELECTION == SELECT_HARD ? hard_highlights(rgb, p.rule) : soft_highlights(rgb, p.rule.xy), 0.0);
}

// Bad values show in a kernel's sums, unless selecting drops them. So then they go to `probe`.
vec4 fetch_source(ivec2 index, inout vec4 probe) {
    vec4 texel = fetch(source, index);
    if (SELECTION != SELECT_ALL) probe.r += texel.r + texel.g + texel.b;
    return selected(texel);
}

vec4 fetch_finite_source(ivec2 index) { return selected(finite(fetch(source, index))); }
