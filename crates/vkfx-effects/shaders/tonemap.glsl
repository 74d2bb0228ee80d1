/* vkfx
about = "Fits HDR light into the range of a display."
custom = true
cost = 80

[params]
operator = { type = "choice", choices = ["agx", "aces", "neutral", "reinhard", "none"], default = "agx", about = "The curve: `agx` is soft and filmic, `aces` has more contrast, `neutral` (Khronos PBR Neutral) keeps colours true, `reinhard` is x/(1+x), and `none` only exposes." }
exposure = { type = "float", default = 0, range = [-24, 24], about = "Stops of light to add before the curve." }
peak = { type = "float", default = 1, range = [1, 1000], about = "The display's peak brightness, as a multiple of diffuse white. Light up to 1 looks the same at any peak, and highlights roll off to it. `none` ignores it." }

[data]
gain = "float"
other_curve = "Rare"  # whether the operator is not AgX
has_room = "Rare"     # whether the display has headroom above diffuse white
*/
// Every curve takes linear light with sRGB primaries. Matrices are written row by row.

#include "include/straight.glsl"

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its sigmoid.
vec3 tonemap_agx(vec3 light) {
    const mat3 inset = mat3(0.84247906, 0.07843360, 0.07922375,
                            0.04232824, 0.87846864, 0.07916613,
                            0.04237565, 0.07843360, 0.87914297);
    const mat3 outset = mat3(+1.19687901, -0.09802088, -0.09902974,
                             -0.05289685, +1.15190313, -0.09896118,
                             -0.05297164, -0.09804345, +1.15107367);
    // The curve spans ten stops below middle grey, and six and a half above.
    const float darkest = 0.18 / 1024.0, stops = 16.5;
    vec3 x = clamp(log2(light * (inset / darkest) + 1e-9) * (1.0 / stops), 0.0, 1.0);
    vec3 display = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(clamp(display * outset, 0.0, 1.0), vec3(2.2));
}

// Stephen Hill's fit of the ACES 1.0 rendering and sRGB output transforms.
vec3 tonemap_aces(vec3 light) {
    const mat3 to_rendering = mat3(0.59719, 0.35458, 0.04823,
                                   0.07600, 0.90834, 0.01566,
                                   0.02840, 0.13383, 0.83777);
    const mat3 to_display = mat3(+1.60475, -0.53108, -0.07367,
                                 -0.10208, +1.10813, -0.00605,
                                 -0.00327, -0.07276, +1.07602);
    vec3 x = light * to_rendering;
    vec3 curved = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081);
    return clamp(curved * to_display, 0.0, 1.0);
}

// Khronos PBR Neutral: takes off a dielectric's reflection, and compresses only highlights.
vec3 tonemap_neutral(vec3 light) {
    const float reflection = 0.04, knee = 0.8 - reflection, desaturation = 0.15;
    float toe = min(min(light.r, light.g), min(light.b, 2.0 * reflection));
    light -= toe - toe * toe * (0.25 / reflection);
    float peak = brightest(light);
    if (peak <= knee) return light;
    float compressed = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    float kept = 1.0 / (desaturation * (peak - compressed) + 1.0);
    return compressed * mix(vec3(1.0), light / peak, kept);
}

// The gain on a curve's output for a display with headroom above white. One gain for all channels keeps the
// curve's colours. It rises smoothly from 1 at diffuse white, never exceeds the input light, and tends to
// `peak`.
float tonemap_gain(float light, float peak) {
    float over = max(light - 1.0, 0.0), room = peak - 1.0;
    return 1.0 + room * over * over / (over * over + room * (over + 1.0));
}

vec3 tonemap_curve(Params p, vec3 light) {
    // Every curve is flat long before this limit, and the limit's square still fits in a float.
    const float max_light = 1e12;
    vec3 held = clamp(light, 0.0, max_light), shown;
    switch (p.other_curve ? p.operator : TONEMAP_OPERATOR_AGX) {
        case TONEMAP_OPERATOR_AGX: shown = tonemap_agx(held); break;
        case TONEMAP_OPERATOR_ACES: shown = tonemap_aces(held); break;
        case TONEMAP_OPERATOR_NEUTRAL: shown = tonemap_neutral(held); break;
        case TONEMAP_OPERATOR_REINHARD: shown = held / (1.0 + held); break;
        default: return clamp(light, -MAX_FLOAT, MAX_FLOAT);
    }
    [[dont_flatten]] if (p.has_room) shown *= tonemap_gain(brightest(held), p.peak);
    return shown;
}

vec4 effect(Params p, vec4 color, Pixel pixel) {
    float coverage = coverage_of(color);
    vec3 light = working_to_light(color.rgb / coverage) * p.gain;
    return vec4(light_to_working(tonemap_curve(p, light)) * coverage, color.a);
}
