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

vec4 chromatic_tap(sampler2D source, vec2 position, vec2 size, bool with_care) {
    return with_care ? sample_finite(source, position, size) : sample_clamped(source, position, size);
}

// The colour, with the sum of the channels' coverages to betray any bad value among them.
vec4 chromatic_spread(Params p, vec4 color, Pixel pixel, sampler2D source, bool with_care, out float probe) {
    vec2 shift = (pixel.position - p.center * pixel.size) * (2.0 * p.amount / length(pixel.size));
    float stride = 1.0 / float(p.samples), t = 0.0;
    vec2 red = vec2(0.0), green = color.ga, blue = vec2(0.0);
    [[dont_unroll]] for (int i = 0; i < p.samples; i++) {
        t += stride;
        vec4 inner = chromatic_tap(source, pixel.position - t * shift, pixel.size, with_care);
        vec4 outer = chromatic_tap(source, pixel.position + t * shift, pixel.size, with_care);
        red += t * inner.ra;
        green += (1.0 - t) * (inner.ga + outer.ga);
        blue += t * outer.ba;
    }
    vec3 gains = vec3(2.0 / float(p.samples + 1), stride, 2.0 / float(p.samples + 1));
    probe = red.y + green.y + blue.y;
    return vec4(gains * vec3(red.x, green.x, blue.x), brightest(gains * vec3(red.y, green.y, blue.y)));
}

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D source) {
    float probe;
    vec4 spread = chromatic_spread(p, color, pixel, source, false, probe);
    [[dont_flatten]] if (!surely_within(vec4(spread.rgb, probe), MAX_FLOAT)) {
        spread = chromatic_spread(p, color, pixel, source, true, probe);
    }
    return spread;
}
