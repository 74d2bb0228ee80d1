/* vkfx
ignores_color = true
images = ["source"]

[data]
origin = "vec2"   # the light
taps = "int"
first = "float"   # the first tap's share of the way to the light
step = "float"
decay = "float"   # the ratio of each tap's weight to the previous tap's
gain = "vec4"
*/
// Sums evenly spaced taps on the way from the pixel to the light.

#include "rays_layer.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D source) {
    vec2 to_light = p.origin * pixel.size - pixel.position;
    vec2 first = pixel.position + p.first * to_light;
    vec3 sum = vec3(0.0);
    for (int i = p.taps - 1; i >= 0; i--) {
        vec2 position = first + float(i) * (p.step * to_light);
        sum = sum * p.decay + sample_clamped(source, position, pixel.size).rgb;
    }
    return rays_layer(sum, p.gain);
}
