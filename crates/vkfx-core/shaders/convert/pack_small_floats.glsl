/* vkfx */
// Packs a B10G11R11 texel into an RGBA8 one, whose bytes are then copied to the target. Each small float is
// the top bits of a positive half float.

vec4 effect(Params p, vec4 color, Pixel pixel) {
    uvec2 halves = pack_halves(color);
    uvec3 floats = uvec3(halves.x & 0xffffu, halves.x >> 16, halves.y & 0xffffu) >> uvec3(4, 4, 5);
    return unpackUnorm4x8(floats.r | floats.g << 11 | floats.b << 22);
}
