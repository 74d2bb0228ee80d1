// Value noise, from 0 to 1, and the same on every GPU.

#include "include/hash.glsl"

float lattice_value(ivec2 cell) {
    return float(integer_hash(uint(cell.x + 65599 * cell.y)) >> 8) / float(1 << 24);
}

// Returns the noise in x, and its gradient in yz.
vec3 sloped_noise(vec2 at) {
    ivec2 cell = ivec2(floor(at));
    vec2 f = at - floor(at);
    vec2 ease = f * f * (3.0 - 2.0 * f);
    float a = lattice_value(cell), b = lattice_value(cell + ivec2(1, 0));
    float c = lattice_value(cell + ivec2(0, 1)), d = lattice_value(cell + 1);
    vec2 rise = vec2(b - a, c - a) + (a - b - c + d) * ease.yx;
    return vec3(a + rise.x * ease.x + (c - a) * ease.y, 6.0 * f * (1.0 - f) * rise);
}

float value_noise(vec2 at) { return sloped_noise(at).x; }

// How much of a pattern with features of size 1 is left in a pixel this wide.
float resolved(float width) { return 1.0 - smoothstep(0.2, 0.8, width); }

// Sums octaves of noise with a mean of 0, fading out those too fine for a pixel of this width.
float fractal_noise(vec2 at, float width, int octaves) {
    const mat2 next_octave = mat2(1.7, 1.2, -1.2, 1.7);
    float sum = 0.0, amplitude = 1.0;
    [[dont_unroll]] for (int i = 0; i < octaves; i++) {
        sum += amplitude * resolved(width) * (value_noise(at) - 0.5);
        at = next_octave * at + 7.3;
        width *= 2.08;
        amplitude *= 0.5;
    }
    return sum;
}
