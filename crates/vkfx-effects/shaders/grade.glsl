/* vkfx
about = "Corrects exposure, white balance, saturation, contrast, lift, gamma and gain, in that order and on linear light. With no arguments it changes nothing."
custom = true
cost = 60

[params]
exposure = { type = "float", default = 0, range = [-24, 24], about = "Stops of light to add." }
temperature = { type = "float", default = 6500, range = [2000, 15000], about = "The light to correct for, in kelvin. As on a camera, more gives a warmer picture." }
tint = { type = "float", default = 0, range = [-1, 1], about = "Towards green below 0, and towards magenta above." }
saturation = { type = "float", default = 1, range = [0, 4], about = "Multiplies each colour's distance from the grey of its luminance." }
contrast = { type = "float", default = 1, range = [0.1, 4], about = "Multiplies each value's distance in stops from middle grey, 0.18." }
lift = { type = "vec3", default = 0, range = [-1, 1], about = "The light that black becomes; 0.01 is a clear fade. One number, or r,g,b." }
gamma = { type = "vec3", default = 1, range = [0.2, 5], about = "Above 1, brightens what lies between black and white. One number, or r,g,b." }
gain = { type = "vec3", default = 1, range = [0, 16], about = "The light that white becomes. One number, or r,g,b." }

[data]
matrix = "vec3[3]"  # exposure, white balance and saturation, by columns
curved = "bool"     # whether any exponent is not 1
exponent = "vec3"   # contrast and gamma
slope = "vec3"      # the factor that remains from contrast, lift and gain
crushes = "Rare"    # whether lift or slope can take light below black
*/
// Seven controls fold into one matrix and one power: lift + slope · (matrix · light)^exponent.
// Below zero the power is mirrored.

#include "include/straight.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel) {
    // Far beyond any light, and short of overflowing in the steps that follow.
    const float max_light = 1e30;
    vec3 light = mat3(p.matrix[0], p.matrix[1], p.matrix[2]) * light_of(color);
    [[dont_flatten]] if (p.curved) {
        float coverage = coverage_of(color);
        // Multiplying by |x|^(exponent − 1), instead of taking x^exponent, keeps the sign.
        light *= min(pow(max(abs(light) / coverage, 1e-30), p.exponent - 1.0), MAX_FLOAT);
    }
    vec3 graded = p.slope * light + p.lift * color.a;
    // Shadows are crushed to black and no further. A channel that is negative already belongs to a
    // colour outside sRGB, and stays so.
    [[dont_flatten]] if (p.crushes) graded = max(graded, abs(p.slope) * min(light, 0.0));
    return with_light(color, clamp(graded, -max_light, max_light));
}
