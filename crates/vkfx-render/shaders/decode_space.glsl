/* vkfx
images = ["codes", "curves"]

[data]
to_rec709 = "vec3[3]"  # column after column
least_alpha = "float"  # 1 for a picture that has no alpha
*/
// Converts a file's integer samples to the working colour space. The file's colour space is given as a
// transfer curve for each channel, followed by a matrix. `curves` is a 256x256 lookup table that holds the
// linear value of every 16-bit code.

#include "include/straight.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D codes, sampler2D curves) {
    vec4 stored = fetch(codes, pixel.index);
    ivec3 code = ivec3(stored.rgb * 65535.0 + 0.5);
    vec3 light = vec3(0.0);
    [[unroll]] for (int c = 0; c < 3; c++) {
        light += p.to_rec709[c] * fetch(curves, ivec2(code[c] & 255, code[c] >> 8))[c];
    }
    return premultiplied(vec4(light_to_working(light), max(stored.a, p.least_alpha)));
}
