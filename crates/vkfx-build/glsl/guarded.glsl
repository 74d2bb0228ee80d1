// Takes the place of `texelFetch` in a file that is compiled at run time. Unless the device has
// `robustImageAccess`, which reads zero beyond an image, Vulkan forbids a fetch there.

layout(constant_id = VKFX_CONSTANT_GUARDS_FETCHES) const bool VKFX_GUARDS_FETCHES = true;

// Every image has one level.
vec4 vkfx_fetch(sampler2D image, ivec2 index, int level) {
    if (VKFX_GUARDS_FETCHES) {
        if (any(greaterThanEqual(uvec2(index), uvec2(textureSize(image, 0))))) return vec4(0.0);
    }
    return texelFetch(image, index, 0);
}

vec4 vkfx_fetch(sampler2D image, ivec2 index, int level, ivec2 offset) {
    return vkfx_fetch(image, index + offset, level);
}
