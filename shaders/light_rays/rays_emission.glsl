// What a pixel gives to the rays. It is taken before any filtering, which would otherwise widen
// thin occluders by the threshold.
vec3 emission(sampler2D source, sampler2D depth, ivec2 index, float threshold, bool has_depth, float far_depth) {
    vec3 light = max(finite(fetch(source, index)).rgb - threshold, 0.0);
    return !has_depth || is_background(far_depth, fetch_depth(depth, index)) ? light : vec3(0.0);
}
