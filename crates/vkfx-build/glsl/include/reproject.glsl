// Turns a position in the previous frame into a motion vector.

// The pixels from `uv` to the homogeneous screen coordinates `before`, in a picture of this size.
vec2 motion_towards(vec4 before, vec2 uv, vec2 size) {
    // A point that was behind the camera keeps its direction, with a length that leaves every picture.
    vec2 way = (before.xy - uv * before.w) * size;
    float longer = max(abs(way.x), abs(way.y));
    return before.w > 0.0 || longer > 0.0 ? way / max(before.w, longer / MAX_HALF) : vec2(MAX_HALF);
}
