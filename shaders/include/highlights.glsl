// The bright parts of a picture.

// `rule` is a threshold on the sum, then how much of the colour and of white to take from there up.
vec3 hard_highlights(vec3 rgb, vec3 rule) {
    // A comparison would drop NaN and infinity, which callers need to see.
    precise float excess = rgb.r + rgb.g + rgb.b - rule.x;
    return (rgb * rule.y + rule.z) * clamp(excess * 1e37 + 1.0, 0.0, 1.0);
}

// The light above a threshold, `rule.x`, with a parabola of half-width `rule.y` round the corner.
// `rule.z` is 1 over its whole width.
vec3 soft_highlights(vec3 rgb, vec3 rule) {
    float light = max(brightest(rgb), 1e-20), excess = light - rule.x;
    float rise = clamp(excess * rule.z + 0.5, 0.0, 1.0);
    return rgb * (max(excess, rise * rise * rule.y) / light);
}
