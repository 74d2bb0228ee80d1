// Keeps all of a texel, or only its highlight. The SELECTION variant says which, and `p.rule` holds the
// threshold.

#include "include/highlights.glsl"

vec4 selected(vec4 texel) {
    if (SELECTION == SELECTION_ALL) return texel;
    vec3 rgb = texel.rgb;
    return vec4(SELECTION == SELECTION_BRIGHT_PIXELS ? bright_pixels(rgb, p.rule) : excess_light(rgb, p.rule), 0.0);
}
