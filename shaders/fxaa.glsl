/* vkfx
about = "Smooths jagged edges, by finding where each stair step ends. It works best after `tonemap`, and before `grain` or `sharpen`."
images = ["source"]

[params]
threshold = { type = "float", default = 0.125, range = [0, 1], about = "The least contrast that makes an edge, as a share of its brighter side. At 1 an opaque picture is unchanged." }
min_contrast = { type = "float", default = 0.04, range = [0, 1], about = "The least contrast that makes an edge in the dark, where white is about 1." }
subpixel = { type = "float", default = 0.5, range = [0, 1], about = "How much lone pixels and thin lines are softened. At 0 only stair steps are." }
*/
// Timothy Lottes's method. A pixel on an edge follows that edge both ways to the ends of its stair
// step, and takes from its neighbour across the edge the share that a straight line would give it.
//
// Most pixels leave after five taps. One on an edge takes twelve or more, so a picture that is all
// edges, as noise is, costs over three copies.

#include "include/neighbours.glsl"

// Strides along an edge grow from one pixel, and reach 26 in this many.
const int FXAA_STRIDES = 8;

// Luminance, with transparency darker than black so that any shape on a clear canvas has an edge.
float fxaa_tone(vec4 color) { return luminance(color.rgb) + 0.25 * (color.a - 1.0); }

vec4 fxaa_tones(mat4 four) { return vec4(fxaa_tone(four[0]), fxaa_tone(four[1]), fxaa_tone(four[2]), fxaa_tone(four[3])); }

bool fxaa_is_edge(Params p, vec2 range) {
    vec2 seen = linear_space() ? range * inversesqrt(max(abs(range), 1e-20)) : range;
    return seen.y - seen.x > max(p.min_contrast, p.threshold * seen.y);
}

// The share to take from across the edge. `start` lies on the edge, between tones `own` and `other`.
float fxaa_stair_share(sampler2D source, vec2 size, vec2 start, vec2 along, float own, float other) {
    float middle = 0.5 * (own + other), tolerance = 0.25 * abs(other - own);
    vec2 reach = vec2(0.0), stride = vec2(0.0), change = vec2(0.0);
    bvec2 going = bvec2(true);
    [[dont_unroll]] for (int i = 0; i < FXAA_STRIDES && any(going); i++) {
        stride = mix(stride, vec2(float(1 + i * i / 7)), going);
        reach += stride * vec2(going);
        change = vec2(fxaa_tone(sample_finite(source, start - reach.x * along, size)),
                      fxaa_tone(sample_finite(source, start + reach.y * along, size))) - middle;
        going = lessThan(abs(change), vec2(tolerance));
    }
    // An end lies somewhere in the last stride. The line cuts this pixel only if, at the nearer
    // end, the other side's tone takes over.
    reach -= 0.5 * stride;
    bool first = reach.x < reach.y;
    bool cut = !(first ? going.x : going.y) && ((first ? change.x : change.y) > 0.0) == (other > own);
    return cut ? 0.5 - min(reach.x, reach.y) / (reach.x + reach.y) : 0.0;
}

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D source) {
    vec4 sides = fxaa_tones(fetch_sides(source, pixel.index));
    float own = fxaa_tone(color);
    vec2 range = vec2(min(own, least_of(sides)), max(own, greatest_of(sides)));
    [[dont_flatten]] if (!fxaa_is_edge(p, range)) return color;

    // The edge runs the way in which three lines of pixels bend least.
    vec4 corners = fxaa_tones(fetch_corners(source, pixel.index));
    vec2 bend = 2.0 * abs(sides.xz + sides.yw - 2.0 * own)
              + abs(corners.xx + corners.yz - 2.0 * sides.zx)
              + abs(corners.zy + corners.ww - 2.0 * sides.wy);
    bool level = bend.y >= bend.x;
    vec2 along = level ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    vec2 beside = level ? sides.zw : sides.xy;
    bool before = abs(beside.x - own) >= abs(beside.y - own);
    vec2 across = before ? -along.yx : along.yx;
    float stair = fxaa_stair_share(source, pixel.size, pixel.position + 0.5 * across, along, own, before ? beside.x : beside.y);

    float mean = (2.0 * sum_of(sides) + sum_of(corners)) * (1.0 / 12.0);
    float lone = smoothstep(0.0, 1.0, abs(mean - own) / (range.y - range.x));
    vec4 other = finite(fetch(source, clamp(pixel.index + ivec2(across), ivec2(0), output_size() - 1)));
    return mix(color, other, max(stair, p.subpixel * lone * lone));
}
