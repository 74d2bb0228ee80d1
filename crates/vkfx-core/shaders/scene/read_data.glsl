// Brings one of a renderer's buffers to the picture's size and to the convention that effects use.

layout(local_size_x = TILE_WIDTH, local_size_y = TILE_HEIGHT) in;

// The lower half of the octahedron, where z is negative, is folded over the square's corners.
vec3 from_octahedral(vec2 square) {
    float z = 1.0 - abs(square.x) - abs(square.y), fold = max(-z, 0.0);
    return vec3(square + mix(vec2(fold), vec2(-fold), greaterThanEqual(square, vec2(0.0))), z);
}

void main() {
    uvec2 index = gl_GlobalInvocationID.xy;
    if (!is_inside(ivec2(index), output_size())) return;
    // The texel under the pixel's centre. A mean of two normals or vectors would belong to neither
    // surface.
    uvec2 pixel = index * uint(p.stride);
    uvec2 nearest = (2u * pixel + 1u) * uvec2(p.source_region.zw) / (2u * uvec2(p.picture_size));
    vec3 stored = finite(vec4(texelFetch(source, p.source_region.xy + ivec2(nearest), 0))).xyz;
    vec3 value = clamp(stored * p.scale + p.bias, p.limits.x, p.limits.y);
    if (p.is_normal) {
        if (p.is_octahedral) value = from_octahedral(value.xy);
        value = mat3(p.turn[0], p.turn[1], p.turn[2]) * value;
        value *= inversesqrt(max(dot(value, value), 1e-30));
    }
    imageStore(target, ivec2(index), storable(vec4(value, 1.0)));
}
