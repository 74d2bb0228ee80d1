// Emulates a cube map with a 2D picture, read as an equirectangular panorama.

#define samplerCube sampler2D

vec2 vkfx_panorama(vec3 direction) {
    vec2 angles = vec2(atan(direction.x, -direction.z), atan(direction.y, length(direction.xz)));
    return angles / vec2(6.28318531, 3.14159265) + 0.5;
}

vec4 textureLod(sampler2D image, vec3 direction, float level) {
    return textureLod(image, vkfx_panorama(direction), level);
}

// The levels are explicit because the derivatives jump where the panorama's ends meet.
vec4 texture(sampler2D image, vec3 direction) { return textureLod(image, direction, 0.0); }

vec4 texture(sampler2D image, vec3 direction, float bias) {
    return textureLod(image, direction, max(bias, 0.0));
}
