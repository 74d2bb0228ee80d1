// What a pixel keeps from frame to frame: its compressed colour in `history`, and four bytes of `state`.

#include "include/neighbours.glsl"

struct State {
    float age;        // the frames that the colour counts for
    float trust;      // see taa_rectify.glsl
    bool was_missed;
    float nearness;
    bool was_moving;
};

// The state's channels are signed bytes. Age is kept in quarters of a frame, with `was_moving` as its sign.
const float AGE_UNIT = 127.0 / 4.0;
// Nearness is kept as a logarithm, over twice this many stops, in steps of 4.5%.
const float NEARNESS_STOPS = 8.0;
const float LEAST_NEARNESS = exp2(-2.0 * NEARNESS_STOPS);

// The depth of the cubic's negative lobes. Catmull and Rom's has 0.5; more makes up for repeated resampling.
const float CUBIC_LOBE = 0.65;

vec2 in_history(vec2 position) { return min(position, p.last_position); }

// Where a pixel's surface was in the previous frame, and the first texels from there. They bring their
// neighbours into the cache.
struct Lookup {
    vec2 position;
    vec4 color;
    vec4 state;
};

Lookup look_up(ivec2 index, vec2 motion) {
    vec2 position = vec2(index) + 0.5 + (ENLARGES == 1 ? motion * p.zoom : motion);
    // The state cannot be filtered. Without the dither, motion of under half a pixel would leave it behind.
    ivec2 texel = ivec2(max(in_history(position + p.dither), 0.0));
    return Lookup(position, sample_inside(history, in_history(position)), fetch(state, texel));
}

State decode_state(Lookup lookup) {
    vec4 stored = lookup.state;
    bool was_in_view = all(lessThan(abs(lookup.position - p.half_size), p.half_size));
    float nearness = exp2((stored.z - 1.0) * NEARNESS_STOPS);
    return State(was_in_view ? abs(stored.x) * AGE_UNIT : 0.0, stored.y, stored.w > 0.5, nearness, stored.x < 0.0);
}

void store_history(ivec2 index, vec4 color, State state) {
    float age = (state.was_moving ? -state.age : state.age) / AGE_UNIT;
    float nearness = 1.0 + log2(max(state.nearness, LEAST_NEARNESS)) / NEARNESS_STOPS;
    imageStore(next_history, index, FULL_PRECISION == 1 ? color : round_to_half(color));
    imageStore(next_state, index, vec4(age, state.trust, nearness, state.was_missed));
}

struct Past {
    vec4 color;
    float brightness;
    float contrast;  // the range of tones around it
    float blur;      // from resampling: 0 at a texel's centre, and 0.5 at its corner
};

// A bilinear tap errs by the picture's curvature times `blur`. Four more taps measure that curvature, and taking
// it off gives a cubic filter along each axis.
Past sample_history(Lookup lookup) {
    const vec2 X = vec2(1.0, 0.0), Y = vec2(0.0, 1.0);
    vec2 position = lookup.position;
    vec4 centre = lookup.color;
    vec4 left = sample_inside(history, in_history(position - X)), right = sample_inside(history, in_history(position + X));
    vec4 above = sample_inside(history, in_history(position - Y)), below = sample_inside(history, in_history(position + Y));
    vec2 share = fract(position - 0.5), blur = share - share * share, lobe = CUBIC_LOBE * blur;
    vec4 color = (1.0 + 2.0 * (lobe.x + lobe.y)) * centre - lobe.x * (left + right) - lobe.y * (above + below);

    vec4 around = vec4(tone(left), tone(right), tone(above), tone(below));
    float own = tone(centre);
    return Past(color, centre.r + centre.g + centre.b, max(greatest_of(around), own) - min(least_of(around), own), blur.x + blur.y);
}
