/* vkfx
images = ["curves?"]

[data]
from_rec709 = "vec3[3]"  # column after column, and scaled so that 1 is the output's brightest light
gain = "float"           # that scale alone
input_peak = "float"     # on that scale
divides = "float"        # 1 if the output has alpha, and 0 if it is put over black
has_floats = "Rare"
has_curves = "Rare"
rolls_off = "Rare"
*/
// Converts from the working colour space to that of an output file. The download then rounds and clips.

#include "include/hdr10.glsl"
#include "include/straight.glsl"

// Moves a colour that lies outside the gamut towards the grey of its luminance, until it is inside.
vec3 encode_space_desaturate(vec3 light, float grey) {
    float least = min(light.r, min(light.g, light.b));
    return least < 0.0 ? mix(vec3(grey), light, grey / (grey - least)) : light;
}

// The tone curve that compresses highlights. Light below the knee is unchanged. Above the knee, a hyperbola
// in the logarithm of the light starts with the same slope and reaches 1 at `peak`. Diffuse white comes out
// at a signal of 0.88 to 0.9, which leaves room for highlights above it.
float encode_space_shoulder(float light, float peak) {
    const float knee = 0.55, slope = knee / (1.0 - knee);
    float over = log(max(light / knee, 1.0)), bend = slope - 1.0 / log(peak / knee);
    return min(min(light, knee) + knee * over / (1.0 + bend * over), 1.0);
}

// Compresses highlights into the output's range. All three channels get the same gain, to preserve hue.
vec3 encode_space_roll_off(Params p, vec3 light, vec3 rec709) {
    light = encode_space_desaturate(light, max(luminance(rec709) * p.gain, 0.0));
    float most = max(brightest(light), 1e-20);
    // A colour at the input's peak in BT.2020 goes past that peak in a narrower gamut.
    float excess = most / max(brightest(rec709 * TO_REC_2020) * p.gain, 1e-20);
    return light * (encode_space_shoulder(most, p.input_peak * clamp(excess, 1.0, 2.0)) / most);
}

// Applies the output's transfer curves. `curves` has one row per channel, indexed by the fourth root of the
// light. Each texel holds the encoded value and the difference to the next texel, for interpolation.
vec3 encode_space_signal(sampler2D curves, vec3 light) {
    const float last_entry = 4095.0;
    // A channel this far below the brightest is only rounding error from the two colour matrices. Flush it to
    // zero, because a curve that is steep at black would make it visible.
    light *= step(4e-7 * brightest(light), light);
    vec3 at = sqrt(sqrt(clamp(light, 0.0, 1.0))) * last_entry;
    [[unroll]] for (int c = 0; c < 3; c++) {
        vec4 entry = fetch(curves, ivec2(at[c], c));
        light[c] = entry.x + entry.y * fract(at[c]);
    }
    return light;
}

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D curves) {
    // Float outputs are clamped to this value so that the matrix multiplication cannot overflow.
    const float max_light = 1e37;
    mat3 matrix = mat3(p.from_rec709[0], p.from_rec709[1], p.from_rec709[2]);
    [[dont_flatten]] if (p.has_floats) return vec4(matrix * clamp(color.rgb, -max_light, max_light), color.a);

    float coverage = p.divides > 0.0 ? coverage_of(color) : 1.0;
    vec3 rec709 = working_to_light(clamp(color.rgb / coverage, -1e6, 1e6)), light = matrix * rec709;
    [[dont_flatten]] if (p.rolls_off) light = encode_space_roll_off(p, light, rec709);
    [[dont_flatten]] if (p.has_curves) return vec4(encode_space_signal(curves, light) * coverage, color.a);
    return vec4(light_to_working(light) * coverage, color.a);
}
