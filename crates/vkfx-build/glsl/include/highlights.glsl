// Two ways to extract the bright parts of a picture.

// Selects whole pixels by the sum of their channels. A pixel fades in with slope `rule.w`, and is fully
// selected at a sum of `rule.x`. The result is `rule.y` times its colour, plus `rule.z` times white.
vec3 bright_pixels(vec3 rgb, vec4 rule) {
    // A comparison would drop NaN and infinity, which callers need to see.
    precise float excess = rgb.r + rgb.g + rgb.b - rule.x;
    float rise = clamp(excess * rule.w + 1.0, 0.0, 1.0);
    return (rgb * rule.y + rule.z) * (rise * rise * (3.0 - 2.0 * rise));
}

// The light above the threshold `rule.x`, with a quadratic soft knee of half-width `rule.y`. `rule.z` is
// the reciprocal of the knee's full width.
vec3 excess_light(vec3 rgb, vec4 rule) {
    float light = max(brightest(rgb), 1e-20), excess = light - rule.x;
    float rise = clamp(excess * rule.z + 0.5, 0.0, 1.0);
    return rgb * (max(excess, rise * rise * rule.y) / light);
}
