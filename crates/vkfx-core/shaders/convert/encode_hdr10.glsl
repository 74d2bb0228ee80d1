/* vkfx
[data]
gain = "float"  # white, as a share of the curve's 10,000 nits
*/
// From linear light to HDR10, with straight alpha.

#include "include/hdr10.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel) {
    vec3 power = pow(clamp(color.rgb * TO_REC_2020 * p.gain, 1e-20, 1.0), vec3(PQ_M1));
    return vec4(pow((PQ_C1 + PQ_C2 * power) / (1.0 + PQ_C3 * power), vec3(PQ_M2)), color.a);
}
