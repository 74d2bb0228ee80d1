// A bounds-checked replacement for `texelFetch`, for files that are compiled at run time. Vulkan forbids a
// fetch outside an image unless the device has `robustImageAccess`, which returns zero.

layout(constant_id = VKFX_CONSTANT_GUARDS_FETCHES) const bool VKFX_GUARDS_FETCHES = true;

// `level` is ignored, because every image has a single mip level.
vec4 vkfx_fetch(sampler2D image, ivec2 index, int level) {
    if (VKFX_GUARDS_FETCHES) {
        if (any(greaterThanEqual(uvec2(index), uvec2(textureSize(image, 0))))) return vec4(0.0);
    }
    return texelFetch(image, index, 0);
}

vec4 vkfx_fetch(sampler2D image, ivec2 index, int level, ivec2 offset) {
    return vkfx_fetch(image, index + offset, level);
}
