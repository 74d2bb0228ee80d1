// The bright parts of a picture.

// Whole pixels, by the sum of their channels. They fade in up to a sum of `rule.x`, with the slope
// `rule.w`. `rule.y` and `rule.z` say how much of the colour and of white to take.
vec3 bright_pixels(vec3 rgb, vec4 rule) {
    // A comparison would drop NaN and infinity, which callers need to see.
    precise float excess = rgb.r + rgb.g + rgb.b - rule.x;
    float rise = clamp(excess * rule.w + 1.0, 0.0, 1.0);
    return (rgb * rule.y + rule.z) * (rise * rise * (3.0 - 2.0 * rise));
}

// The light above a threshold, `rule.x`, with a parabola of half-width `rule.y` round the corner.
// `rule.z` is 1 over its whole width.
vec3 excess_light(vec3 rgb, vec4 rule) {
    float light = max(brightest(rgb), 1e-20), excess = light - rule.x;
    float rise = clamp(excess * rule.z + 0.5, 0.0, 1.0);
    return rgb * (max(excess, rise * rise * rule.y) / light);
}
