// Turns a position in the previous frame into a motion vector.

// The pixels from `uv` to the homogeneous screen coordinates `before`, in a picture of this size.
vec2 motion_towards(vec4 before, vec2 uv, vec2 size) {
    // A point that was behind the camera gets a vector that leaves every picture.
    vec2 motion = before.w > 1e-20 ? (before.xy / before.w - uv) * size : vec2(MAX_HALF);
    return clamp(motion, -MAX_HALF, MAX_HALF);
}
