/* vkfx
about = "Spreads colours apart towards the corners, red outwards and blue inwards, as a simple lens does."
images = ["source"]

[params]
amount = { type = "length", default = "0.5%", range = [0, 16384], about = "How far each end of the spectrum moves, half a diagonal from the centre. At 0 nothing changes." }
center = { type = "vec2", default = [0.5, 0.5], range = [-10, 10], about = "Where the colours meet, from 0,0 at the top left to 1,1." }
samples = { type = "int", default = 2, range = [1, 16], about = "Samples on each side of green. 1 splits red, green and blue cleanly; more make a smooth spectrum of a wide `amount`." }
*/
// The spectrum runs from blue at t = −1 to red at 1. Red weighs max(t, 0), green 1 − |t|, and blue
// max(−t, 0). Each channel has a coverage of its own, and the greatest is the result's alpha.

#include "include/neighbours.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D source) {
    vec2 inwards = (p.center * pixel.size - pixel.position) * (2.0 * p.amount / length(pixel.size));
    float stride = 1.0 / float(p.samples);
    vec2 red = vec2(0.0), green = color.ga, blue = vec2(0.0);
    // Each iteration takes two samples on each side. If `samples` is odd, the extra one has no weight.
    for (int k = 1; k <= p.samples; k += 2) {
        vec2 t = vec2(k, k + 1) * stride, counts = vec2(1.0, k < p.samples);
        vec4 along = vec4(t, -t);
        mat4 taps = sample_four(source, pixel.position.x + along * inwards.x, pixel.position.y + along * inwards.y, pixel.size);
        red += mat2(taps[0].ra, taps[1].ra) * (counts * t);
        green += mat2(taps[0].ga + taps[2].ga, taps[1].ga + taps[3].ga) * (counts - counts * t);
        blue += mat2(taps[2].ba, taps[3].ba) * (counts * t);
    }
    vec3 gains = vec2(2.0 / float(p.samples + 1), stride).xyx;
    return vec4(gains * vec3(red.x, green.x, blue.x), brightest(gains * vec3(red.y, green.y, blue.y)));
}
