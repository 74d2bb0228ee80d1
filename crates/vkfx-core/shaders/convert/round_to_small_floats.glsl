/* vkfx */
// Rounds to the nearest B10G11R11 colour. With only 6 and 5 bits of mantissa, truncation would be visible.

vec4 effect(Params p, vec4 color, Pixel pixel) {
    const uvec3 last_place = uvec3(1) << uvec3(17, 17, 18);
    uvec3 bits = floatBitsToUint(clamp(color.rgb, vec3(0.0), vec3(65024.0, 65024.0, 64512.0)));
    return vec4(uintBitsToFloat((bits + last_place / 2) & ~(last_place - 1) & 0x7fffffffu), 1.0);
}
