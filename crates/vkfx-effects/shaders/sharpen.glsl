/* vkfx
about = "Sharpens fine detail, and less as contrast rises, so that hard edges get no halos. It keeps hues, and acts the same at any exposure."
images = ["source"]

[params]
amount = { type = "float", default = 2, range = [0, 8], about = "The gain on faint detail: 1 doubles a pixel's difference from its four neighbours, and 0 changes nothing." }
*/
// With luminances from `low` to `high` in a pixel and its four neighbours, it is multiplied by
//
//     exp(amount · √(low / high) · (its luminance − their mean) / high)
//
// Only ratios count, so no value is taken to be white, and no result is negative.

#include "include/neighbours.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D source) {
    ivec2 before = max(pixel.index - 1, 0), after = min(pixel.index + 1, output_size() - 1);
    mat4 sides = fetch_four(source, ivec4(before.x, after.x, pixel.index.xx), ivec4(pixel.index.yy, before.y, after.y));
    vec4 around = vec4(luminance(sides[0].rgb), luminance(sides[1].rgb), luminance(sides[2].rgb), luminance(sides[3].rgb));
    float own = luminance(color.rgb);
    float low = max(min(own, least_of(around)), 0.0);
    float over_high = 1.0 / max(max(own, greatest_of(around)), 1e-20);

    // The pixel and its neighbours are each weighted by the other's alpha, so that a change of coverage is
    // not sharpened as if it were detail.
    float coverage = sides[0].a + sides[1].a + sides[2].a + sides[3].a;
    float detail = clamp(0.25 * (own * coverage - color.a * sum_of(around)) * over_high, -1.0, 1.0);
    return vec4(color.rgb * exp(p.amount * sqrt(low * over_high) * detail), color.a);
}
