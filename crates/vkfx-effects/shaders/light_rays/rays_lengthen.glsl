/* vkfx
ignores_color = true
images = ["source"]

[data]
origin = "vec2"   # the light
shares = "vec4"   # for each tap, its fraction of the way to the light
weights = "vec4"
*/
// Lays four copies of the picture over each other, each magnified about the light. A march through
// the result covers four times the length.

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D source) {
    vec2 to_light = p.origin * pixel.size - pixel.position;
    mat4 taps;
    [[unroll]] for (int i = 0; i < 4; i++) {
        taps[i] = sample_clamped(source, pixel.position + p.shares[i] * to_light, pixel.size);
    }
    return vec4((taps * p.weights).rgb, 0.0);
}
