// What the step and the search have in common.

// Values within a tenth of an 8-bit code of a palette colour snap to it, so that rounding errors cause no
// stray dots.
const float PALETTE_SNAP = 0.1 / 255.0;

// Returns the dither's threshold at a position. `last_cell` is the side of `thresholds` minus 1, which is a
// mask since the side is a power of two. `top_code` is the number of steps between black and white.
float palette_threshold(sampler2D thresholds, vec2 position, float to_cell, int last_cell, float top_code) {
    float snap = top_code * PALETTE_SNAP;
    return clamp(fetch(thresholds, ivec2(position * to_cell) & last_cell).x, snap, 1.0 - snap);
}

// `colors` holds the red, green and blue of each.
vec3 palette_color(List colors, int index) {
    return vec3(list_at(colors, 3 * index), list_at(colors, 3 * index + 1), list_at(colors, 3 * index + 2));
}
