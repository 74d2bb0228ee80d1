// The cubic B-spline, four cells wide.

// The weights of four neighbouring cells at a point `t` of the way from the second to the third.
vec4 spline_weights(float t) {
    float s = 1.0 - t;
    return vec4(s * s * s, (3.0 * t - 6.0) * t * t + 4.0, (3.0 * s - 6.0) * s * s + 4.0, t * t * t) / 6.0;
}

// The weight of a cell at a distance, in cells, from its centre.
float spline_weight(float offset) {
    vec2 ramps = max(vec2(2.0, 1.0) - abs(offset), 0.0);
    return dot(ramps * ramps * ramps, vec2(1.0, -4.0) / 6.0);
}

// Sixteen cells by four bilinear taps. The position must be two cells inside the picture.
vec4 sample_spline(sampler2D image, vec2 position) {
    vec2 second = floor(position - 0.5) + 0.5;
    vec4 x = spline_weights(position.x - second.x);
    vec4 y = spline_weights(position.y - second.y);
    vec2 low_weight = vec2(x[0] + x[1], y[0] + y[1]);
    vec2 high_weight = 1.0 - low_weight;
    vec2 low = second - vec2(x[0], y[0]) / low_weight;
    vec2 high = second + 1.0 + vec2(x[3], y[3]) / high_weight;
    return low_weight.x * low_weight.y * sample_inside(image, low)
         + high_weight.x * low_weight.y * sample_inside(image, vec2(high.x, low.y))
         + low_weight.x * high_weight.y * sample_inside(image, vec2(low.x, high.y))
         + high_weight.x * high_weight.y * sample_inside(image, high);
}
