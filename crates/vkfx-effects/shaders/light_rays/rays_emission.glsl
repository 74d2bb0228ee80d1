// The light that a pixel contributes to the rays. The threshold is applied before any filtering, because
// applying it afterwards would widen thin occluders.

bool emits(sampler2D depth, ivec2 index, bool has_depth, float far_depth) {
    return !has_depth || is_background(far_depth, fetch_depth(depth, index));
}

// Infinity passes through, for the caller to detect. NaN either passes through or gives 0; both are fine.
vec3 emission(vec4 color, float threshold) { return max(color.rgb - threshold, 0.0); }
