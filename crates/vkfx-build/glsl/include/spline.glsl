// The cubic B-spline, four cells wide.

// The weights of four neighbouring cells at a point `t` of the way from the second to the third.
vec4 spline_weights(float t) {
    float s = 1.0 - t;
    vec2 square = vec2(s * s, t * t);
    vec2 outer = square * vec2(s, t) * (1.0 / 6.0);
    vec2 inner = 3.0 * outer + (2.0 / 3.0 - square);
    return vec4(outer.x, inner.y, inner.x, outer.y);
}

// Along one axis, the two linear taps that give the same weighted sum as those four cells.
struct SplineTaps {
    vec2 positions;
    vec2 weights;
};

SplineTaps spline_taps(float position) {
    float second = floor(position - 0.5) + 0.5;
    vec4 cells = spline_weights(position - second);
    vec2 weights = cells.xz + cells.yw;
    return SplineTaps(second + vec2(0.0, 1.0) + vec2(-cells.x, cells.w) / weights, weights);
}

// A row of cells, filtered across.
vec4 sample_spline_row(sampler2D image, SplineTaps across, float y) {
    return across.weights[0] * sample_inside(image, vec2(across.positions[0], y))
         + across.weights[1] * sample_inside(image, vec2(across.positions[1], y));
}

// Filters 4x4 cells with four bilinear taps. The position must be at least two cells inside the picture.
vec4 sample_spline(sampler2D image, vec2 position) {
    SplineTaps across = spline_taps(position.x);
    SplineTaps down = spline_taps(position.y);
    return down.weights[0] * sample_spline_row(image, across, down.positions[0])
         + down.weights[1] * sample_spline_row(image, across, down.positions[1]);
}
