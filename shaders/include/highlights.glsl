// The bright parts of a picture.

// `rule` is a threshold on the mean, then how much of the colour and of white to take from there up.
vec3 hard_highlights(vec3 rgb, vec3 rule) {
    return rgb.r + rgb.g + rgb.b < 3.0 * rule.x ? vec3(0.0) : rgb * rule.y + rule.z;
}

// The light above a threshold, `rule.x`, with a parabola of half-width `rule.y` round the corner.
vec3 soft_highlights(vec3 rgb, vec2 rule) {
    const float tiny = 1e-20;
    float excess = brightest(rgb) - rule.x;
    float rise = clamp(excess + rule.y, 0.0, 2.0 * rule.y);
    return rgb * (max(excess, rise * rise / (4.0 * rule.y + tiny)) / max(brightest(rgb), tiny));
}
