/* vkfx
about = "Film grain. It keeps the picture's mean brightness and its hues, and black stays black."
custom = true

[params]
intensity = { type = "float", default = 0.1, range = [0, 1], about = "The most that a grain changes white by. Darker values change with their square root." }
size = { type = "length", default = "0.1%", range = [0, 256], about = "The size of a grain, rounded to whole pixels and at least one." }
rate = { type = "float", default = 1000, range = [0, 1000], about = "New patterns a second: 24 for film, 0 for still grain. By default every frame has its own." }
seed = { type = "int", default = 0, about = "Chooses the patterns." }

[data]
pattern = "int"  # from the seed and the time
cell = "int"     # the size in whole pixels
coarse = "Rare"  # whether `cell` is over 2
*/

#include "include/hash.glsl"

// Returns noise between -1 and 1, with a triangular distribution.
float grain_noise(Params p, ivec2 cell) {
    uint bits = integer_hash(uint(p.pattern + cell.x + (cell.y << 16)));
    return float(int(bits & 0xffffu) - int(bits >> 16)) * (1.0 / 65536.0);
}

// Larger grains would show as squares, so they are blended, with weights that keep the variance.
float grain_coarse_noise(Params p, vec2 position) {
    vec2 at = position / float(p.cell), near = 1.0 - fract(at), far = fract(at);
    vec4 weights = vec4(near.x, far.x, near.x, far.x) * vec4(near.yy, far.yy);
    vec4 noise;
    [[unroll]] for (int i = 0; i < 4; i++) noise[i] = grain_noise(p, ivec2(at) + ivec2(i & 1, i >> 1));
    return clamp(dot(noise, normalize(weights)), -1.0, 1.0);
}

vec4 effect(Params p, vec4 color, Pixel pixel) {
    float noise;
    [[dont_flatten]] if (p.coarse) noise = grain_coarse_noise(p, pixel.position);
    else noise = grain_noise(p, pixel.index >> (p.cell - 1));
    // As in photon noise, the amplitude is intensity · √value. In the dark it tends to the value itself, so
    // nothing goes below black. Purely additive light, whose alpha is 0, gets no grain.
    float reach = p.intensity * color.a;
    float share = reach * inversesqrt(abs(luminance(color.rgb) * color.a) + (reach * reach + 1e-30));
    return vec4(color.rgb + color.rgb * (noise * share), color.a);
}
