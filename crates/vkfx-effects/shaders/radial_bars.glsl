/* vkfx
about = "A turning, pulsing ring of bars, from a seed or from your values."
blend = "normal"
custom = true
ignores_color = true

[params]
bars = { type = "int", default = 96, range = [2, 1024], about = "Bars in the full turn." }
inner_radius = { type = "float", default = 0.17, range = [0, 16], about = "Where the bars start. From the middle of the picture, 0.5 reaches its border." }
min_length = { type = "float", default = 0.2, range = [0, 16], about = "The radius at which a bar of height 0 ends." }
max_length = { type = "float", default = 0.5, range = [0, 16], about = "The radius at which a bar of height 1 ends." }
color = { type = "color", default = "#ffa94d", about = "The colour of the bars." }
values = { type = "list", range = [0, 1], about = "The heights of the bars, repeated as needed: a spectrum, say. By default they are random." }
seed = { type = "int", default = 0, about = "Picks the random heights." }
rotation_speed = { type = "radians/s", default = 0.15, range = [-1000, 1000], about = "Radians a second by which the ring turns anticlockwise." }
pulsate_speed = { type = "radians/s", default = 3, range = [-1000, 1000], about = "Radians a second of the pulse." }
pulsate_strength = { type = "float", default = 0.02, range = [0, 16], about = "How far the pulse moves the end of a bar." }
symmetry = { type = "int", default = 1, range = [1, 1024], about = "How often the heights repeat in a turn; 2 makes opposite bars equal. It is exact if it divides `bars`." }
gap = { type = "float", default = 0.35, range = [0, 1], about = "The share of each bar's sector that is left empty." }
center = { type = "vec2", default = [0.5, 0.5], range = [-16, 16], about = "The middle of the ring, from 0,0 at the top left to 1,1." }
fit = { type = "choice", choices = ["contain", "stretch"], default = "contain", about = "`contain` keeps the ring round, and `stretch` gives it the picture's shape." }
antialias = { type = "bool", default = true, about = "Smooths the edges of the bars." }

[data]
origin = "vec2"          # the middle of the ring, in pixels
scale = "vec2"           # from pixels to the units of the radii
footprint = "vec2"       # a pixel's size in those units, or 0 for hard edges
squared_bounds = "vec2"  # nothing is drawn outside these radii
distinct = "vec2"        # the bars after which the heights repeat, and its reciprocal
listed = "vec2"          # the number of values, and its reciprocal
*/

#include "include/hash.glsl"

// The remainder of a small whole number, at a fraction of the cost of integer division.
float bars_wrapped(float whole, vec2 period) { return whole - period.x * floor((whole + 0.5) * period.y); }

// The radius at which a bar ends.
float bars_tip(Params p, float bar) {
    bar = bars_wrapped(bar, p.distinct);
    float height;
    [[dont_flatten]] if (p.values.count > 0) height = list_at(p.values, int(bars_wrapped(bar, p.listed)));
    else height = seeded_random(p.seed, int(bar));
    // `sin` is precise only between −π and π. Shifting the phase into that range negates the result.
    float phase = TAU * fract(height + p.pulsate_speed * (1.0 / TAU)) - PI;
    return mix(p.min_length, p.max_length, height) - p.pulsate_strength * sin(phase);
}

// The interval that a pixel covers along one coordinate, limited to a width of 1.
struct BarsSpan {
    float start;
    float inverse_width;
};

BarsSpan bars_span(float centre, vec2 gradient) {
    float squared = clamp(dot(gradient, gradient), 1e-30, 1.0);
    float inverse_width = inversesqrt(squared);
    return BarsSpan(centre - 0.5 * squared * inverse_width, inverse_width);
}

// The share of a span that lies between two values.
float bars_share(BarsSpan span, float low, float high) {
    vec2 below = clamp((vec2(low, high) - span.start) * span.inverse_width, 0.0, 1.0);
    return max(below.y - below.x, 0.0);
}

vec4 effect(Params p, vec4 color, Pixel pixel) {
    // The nudge gives the very centre an angle.
    vec2 z = (pixel.position - p.origin) * p.scale + vec2(1e-12, 0.0);
    float squared = dot(z, z);
    [[dont_flatten]] if (squared < p.squared_bounds.x || squared > p.squared_bounds.y) return vec4(0.0);

    float inverse_radius = inversesqrt(squared), bars = float(p.bars), bars_a_radian = bars * (1.0 / TAU);
    vec2 outwards = z * inverse_radius;
    BarsSpan along = bars_span(squared * inverse_radius, outwards * p.footprint);
    // The angle is measured in sectors, so a span meets at most two bars, and bars thinner than a pixel
    // average out.
    BarsSpan around = bars_span((atan(z.y, z.x) + p.rotation_speed) * bars_a_radian,
                                outwards.yx * p.footprint * (bars_a_radian * inverse_radius));

    float sector = floor(around.start), margin = 0.5 * p.gap;
    around.start -= sector;
    float bar = bars_wrapped(sector, vec2(bars, 1.0 / bars));
    float coverage = bars_share(around, margin, 1.0 - margin) * bars_share(along, p.inner_radius, bars_tip(p, bar));
    float on_next = bars_share(around, 1.0 + margin, 2.0 - margin);
    [[dont_flatten]] if (on_next > 0.0) {
        coverage += on_next * bars_share(along, p.inner_radius, bars_tip(p, bar + 1.0 < bars ? bar + 1.0 : 0.0));
    }
    return coverage * p.color;
}
