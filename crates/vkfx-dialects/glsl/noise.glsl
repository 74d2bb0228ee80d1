// Replaces Shadertoy's noise textures, which exported projects do not contain. SIDE, IS_GREY and IS_FLIPPED
// are defined before this file.

float noise_at(ivec2 texel, uint channel) {
    uvec2 wrapped = uvec2(texel & (SIDE - 1));
    uint bits = wrapped.x | wrapped.y << 8 | channel << 16;
    for (int turn = 0; turn < 3; turn++) bits = (bits ^ bits >> 15) * 0x9e3779b1u + 1u;
    return float(bits >> 24) / 255.0;
}

void vkfx_entry() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    if (IS_FLIPPED) texel.y = SIDE - 1 - texel.y;
    // Green and alpha are shifted copies of red and blue. Shaders rely on that to read two layers of 3D
    // noise with one fetch.
    ivec2 moved = texel - ivec2(37, 17);
    vkfx_color = IS_GREY
        ? vec4(noise_at(texel, 0u), 0.0, 0.0, 1.0)
        : vec4(noise_at(texel, 0u), noise_at(moved, 0u), noise_at(texel, 1u), noise_at(moved, 1u));
}
