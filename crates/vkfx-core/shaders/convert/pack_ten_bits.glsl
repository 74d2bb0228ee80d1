/* vkfx */
// Packs an A2B10G10R10 texel into an RGBA8 one, whose bytes are then copied to the target.

vec4 effect(Params p, vec4 color, Pixel pixel) {
    uvec4 codes = uvec4(clamp(color, 0.0, 1.0) * vec4(vec3(1023.0), 3.0) + 0.5) << uvec4(0, 10, 20, 30);
    return unpackUnorm4x8(codes.r | codes.g | codes.b | codes.a);
}
