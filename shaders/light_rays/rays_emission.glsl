// What a pixel gives to the rays. It is taken before any filtering, which would otherwise widen
// thin occluders by the threshold.

bool emits(sampler2D depth, ivec2 index, bool has_depth, float far_depth) {
    return !has_depth || is_background(far_depth, fetch_depth(depth, index));
}

// Infinity comes through. NaN either does too or gives 0, which is right.
vec3 emission(vec4 color, float threshold) { return max(color.rgb - threshold, 0.0); }
