/* vkfx
cost = 60

[data]
gain = "float"  # the curve's 10,000 nits, as a multiple of white
*/
// From HDR10 to linear light, with straight alpha.

#include "include/hdr10.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel) {
    vec3 root = pow(clamp(color.rgb, 1e-20, 1.0), vec3(1.0 / PQ_M2));
    vec3 light = pow(max(root - PQ_C1, 1e-20) / (PQ_C2 - PQ_C3 * root), vec3(1.0 / PQ_M1));
    return vec4(light * p.gain * FROM_REC_2020, color.a);
}
