/* vkfx
about = "Maps colours through a 1D or 3D lookup table, with tetrahedral interpolation. Values outside the table's domain are clipped to it."
custom = true
images = ["curves?", "cube?"]

[params]
file = { type = "file", rust = "vkfx::CubeLut", about = "A .cube file. Without one, nothing changes." }
values = { type = "choice", choices = ["srgb", "linear", "log", "pq"], default = "srgb", about = "What the table takes and gives: sRGB values, as most looks do, or linear light. For HDR, `log` is the ACEScct curve, which reaches 222 times white, and `pq` is the curve of SMPTE ST 2084, which reaches 10,000 nits. Neither changes the primaries." }

[data]
on_light = "Rare"
shaped = "Rare"
is_pq = "bool"
white = "float"           # the light of 1, as a share of 10,000 nits
has_curves = "Rare"
curve_size = "float"
curve_domain = "vec3[2]"  # scale and offset, onto 0 to 1
lacks_cube = "Rare"
cube_size = "float"
cube_domain = "vec3[2]"
*/
// The `cube` module of vkfx-assets lays out the tables. Hardware filtering has only 8-bit weights, so the
// shader interpolates by itself. On noise, every pixel reads four unrelated texels. A cube of 65 entries a
// side then outgrows the nearest cache, and the effect takes over three times as long as a copy.

#include "include/hdr10.glsl"

// ACEScct (Academy S-2016-001) is logarithmic above this light, and a straight line below it.
const float LOG_TOE = 0.0078125, LOG_TOE_CODE = 0.155251141552511;
const float LOG_TOE_SLOPE = 10.5402377416545, LOG_BLACK = 0.0729055341958355;

vec3 lut_shape(Params p, vec3 light) {
    if (p.is_pq) {
        vec3 power = pow(clamp(light * p.white, 1e-20, 1.0), vec3(PQ_M1));
        return pow((PQ_C1 + PQ_C2 * power) / (1.0 + PQ_C3 * power), vec3(PQ_M2));
    }
    vec3 curve = (log2(max(light, LOG_TOE)) + 9.72) / 17.52;
    return mix(curve, light * LOG_TOE_SLOPE + LOG_BLACK, lessThanEqual(light, vec3(LOG_TOE)));
}

vec3 lut_unshape(Params p, vec3 code) {
    if (p.is_pq) {
        vec3 root = pow(clamp(code, 1e-20, 1.0), vec3(1.0 / PQ_M2));
        return pow(max(root - PQ_C1, 1e-20) / (PQ_C2 - PQ_C3 * root), vec3(1.0 / PQ_M1)) / p.white;
    }
    // The standard stops at the largest half float.
    vec3 curve = min(exp2(min(code, 2.0) * 17.52 - 9.72), 65504.0);
    return mix(curve, (code - LOG_BLACK) / LOG_TOE_SLOPE, lessThanEqual(code, vec3(LOG_TOE_CODE)));
}

vec3 lut_curves(Params p, sampler2D curves, vec3 rgb) {
    vec3 at = clamp(rgb * p.curve_domain[0] + p.curve_domain[1], 0.0, 1.0) * (p.curve_size - 1.0);
    ivec3 entry = ivec3(at);
    [[unroll]] for (int c = 0; c < 3; c++) {
        ivec2 texel = ivec2(entry[c] & 255, entry[c] >> 8);
        rgb[c] = mix(fetch(curves, texel)[c], fetch(curves, texel + ivec2(1, 0))[c], at[c] - float(entry[c]));
    }
    return rgb;
}

vec3 lut_cube(Params p, sampler2D cube, vec3 rgb) {
    const float slices_in_row = 16.0;
    float size = p.cube_size;
    vec3 at = clamp(rgb * p.cube_domain[0] + p.cube_domain[1], 0.0, 1.0) * (size - 1.0);
    vec3 cell = floor(at), within = at - cell;
    float row = floor(cell.b / slices_in_row);
    vec2 first = cell.rg + 0.5 + size * vec2(cell.b - slices_in_row * row, row);

    // The tetrahedron's edges cross the cell one axis at a time, in order of decreasing fractional
    // coordinate. If two coordinates tie, the corner between them has no weight, so either order will do.
    float most = brightest(within), least = min(within.r, min(within.g, within.b));
    float middle = within.r + within.g + within.b - most - least;
    vec3 second = step(most, within), third = vec3(greaterThan(within, vec3(least)));
    return (1.0 - most) * sample_inside(cube, first).rgb
        + (most - middle) * sample_inside(cube, first + vec2(second.r + size * second.b, second.g)).rgb
        + (middle - least) * sample_inside(cube, first + vec2(third.r + size * third.b, third.g)).rgb
        + least * sample_inside(cube, first + vec2(1.0 + size, 1.0)).rgb;
}

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D curves, sampler2D cube) {
    if (color.a <= 1e-30) return color;
    vec3 rgb = color.rgb / color.a;
    [[dont_flatten]] if (p.on_light != linear_space()) rgb = linear_space() ? linear_to_srgb(rgb) : srgb_to_linear(rgb);
    [[dont_flatten]] if (p.shaped) rgb = lut_shape(p, rgb);
    [[dont_flatten]] if (p.has_curves) rgb = lut_curves(p, curves, rgb);
    [[dont_flatten]] if (!p.lacks_cube) rgb = lut_cube(p, cube, rgb);
    [[dont_flatten]] if (p.shaped) rgb = lut_unshape(p, rgb);
    [[dont_flatten]] if (p.on_light != linear_space()) rgb = linear_space() ? srgb_to_linear(rgb) : linear_to_srgb(rgb);
    return vec4(rgb * color.a, color.a);
}
