// Reads the vectors of `Graph::scaled_motion`.

// Turns a texel into pixels. `transform` holds the scale and then the bias. NaN counts as 0, and the result is
// safe to square.
vec2 motion_in_pixels(vec2 stored, vec4 transform) {
    return clamp(finite(vec4(stored, 0.0, 0.0)).xy * transform.xy + transform.zw, -MAX_HALF, MAX_HALF);
}
