/* vkfx
ignores_color = true
images = ["source", "lengthened?"]

[data]
origin = "vec2"   # the light
taps = "int"
first = "float"   # the first tap's share of the way to the light
step = "float"
decay = "float"   # the ratio of each tap's weight to the previous tap's
far_taps = "int"  # taps of `lengthened` after those, each standing for four
gain = "vec4"
*/
// Sums evenly spaced taps on the way from the pixel to the light.

#include "rays_layer.glsl"

// Puts `taps` taps in front of `sum`, by Horner's rule.
vec3 march(vec3 sum, sampler2D image, vec2 size, vec2 first, vec2 stride, int taps, float decay) {
    for (int i = taps - 1; i >= 0; i--) {
        sum = sum * decay + sample_clamped(image, first + float(i) * stride, size).rgb;
    }
    return sum;
}

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D source, sampler2D lengthened) {
    vec2 to_light = p.origin * pixel.size - pixel.position;
    vec2 first = pixel.position + p.first * to_light, stride = p.step * to_light;
    float squared = p.decay * p.decay;
    vec2 far_first = first + float(p.taps) * stride;
    vec3 far = march(vec3(0.0), lengthened, pixel.size, far_first, 4.0 * stride, p.far_taps, squared * squared);
    far *= (1.0 + p.decay) * (1.0 + squared);
    return rays_layer(march(far, source, pixel.size, first, stride, p.taps, p.decay), p.gain);
}
