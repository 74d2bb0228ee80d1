/* vkfx
refines = true
images = ["second", "third", "fourth"]

[data]
scales = "vec2[3]"  # a position here lies at `position * scale + offset` in each wider scale
offsets = "vec2[3]"
*/
// Adds the three wider scales of the halo to the narrowest.

#include "include/spline.glsl"

vec4 effect(Params p, vec4 first, Pixel pixel, sampler2D second, sampler2D third, sampler2D fourth) {
    // Nearly equal energy in each scale gives the inverse-square fall of real glare.
    const vec4 share = vec4(0.3, 0.27, 0.23, 0.2);
    return share[0] * first
         + share[1] * sample_spline(second, pixel.position * p.scales[0] + p.offsets[0])
         + share[2] * sample_spline(third, pixel.position * p.scales[1] + p.offsets[1])
         + share[3] * sample_spline(fourth, pixel.position * p.scales[2] + p.offsets[2]);
}
