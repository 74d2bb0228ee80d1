// Where a streak is sampled. Both ways from the pixel, it is walked in steps of one texel along its major axis.
// One bilinear tap covers two steps, so the result is an exact box filter with no noise. Only a streak with more
// than MAX_STEPS takes longer steps, and is then dithered.

const float MAX_STEPS = 32.0;

struct Line {
    vec2 centre;
    vec2 stride;
    float steps;  // on each side, counting the half of the pixel's own step
};

Line line_through(ivec2 index, vec2 streak) {
    float texels = max(0.5 * max(abs(streak.x), abs(streak.y)), 1e-6), steps = min(texels, MAX_STEPS + 0.5);
    vec2 stride = streak * (0.5 / steps);
    // Martin Roberts's R2 sequence, which spreads the offsets of neighbouring pixels evenly.
    float dither = fract(dot(vec2(index), vec2(0.7548777, 0.5698403))) - 0.5;
    return Line(vec2(index) + 0.5 + dither * (2.0 - 2.0 * steps / texels) * stride, stride, steps);
}

// How much of the two steps that follow `start` lies on the line.
float pair_weight(Line line, float start) { return clamp(line.steps - start, 0.0, 2.0); }

// The offset of the tap that blends those two steps in proportion.
vec2 pair_offset(Line line, float start) {
    return line.stride * (start + 1.5 - 1.0 / max(pair_weight(line, start), 1.0));
}
