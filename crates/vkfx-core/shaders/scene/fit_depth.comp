/* vkfx
images = ["source"]
outputs = ["target"]
tile = [16, 8]

[data]
source_region = "ivec4"  # the origin, then the size
*/
// Brings depth to another size. Each pixel takes the nearest texel, because a mean across a silhouette would lie
// on neither surface, and follows that surface's slope to its own centre. Without the slope a floor would become a
// staircase, which shades itself.

layout(local_size_x = TILE_WIDTH, local_size_y = TILE_HEIGHT) in;

float depth_at(ivec2 texel) { return fetch_depth(source, p.source_region.xy + clamp(texel, ivec2(0), p.source_region.zw - 1)); }

// The gentler of two neighbouring differences, or 0 if they disagree. At a silhouette that is the surface's own.
float slope(ivec2 texel, ivec2 axis) {
    // At the picture's border, both differences are taken further in.
    ivec2 middle = clamp(texel, axis, max(p.source_region.zw - 1 - axis, axis));
    float behind = depth_at(middle) - depth_at(middle - axis), ahead = depth_at(middle + axis) - depth_at(middle);
    return clamp(0.0, min(behind, ahead), max(behind, ahead));
}

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    uvec2 numerator = uvec2(2 * index + 1) * uvec2(p.source_region.zw), denominator = 2u * uvec2(output_size());
    ivec2 texel = ivec2(numerator / denominator);
    vec2 offset = vec2(ivec2(numerator % denominator) - output_size()) / vec2(denominator);
    float depth = depth_at(texel);
    // The background stays exactly at the far plane, whichever that is.
    if (depth > 0.0 && depth < 1.0) depth += dot(offset, vec2(slope(texel, ivec2(1, 0)), slope(texel, ivec2(0, 1))));
    imageStore(target, index, vec4(depth));
}
