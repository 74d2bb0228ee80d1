// Reading and writing images. Samplers are bilinear and take positions in pixels.
//
// An image may be larger than the picture in it, so sizes come from parameters, never from
// `textureSize`.

layout(constant_id = VKFX_CONSTANT_HALF_OUTPUT) const bool VKFX_HALF_OUTPUT = true;
layout(constant_id = VKFX_CONSTANT_PACKING_ROUNDS) const bool VKFX_PACKING_ROUNDS = false;

const float MAX_HALF = 65504.0;
const float MAX_FLOAT = 3.4028234e38;
const uint INFINITY_BITS = 0x7f800000u;

// The tests for NaN and infinity compare bits, because compilers may assume that no float is NaN.
uvec4 magnitude_bits(vec4 value) { return floatBitsToUint(value) & 0x7fffffffu; }

// True only if no channel is NaN or exceeds `limit` in magnitude. It tests the sum of the magnitudes, which
// takes one comparison, so it may also return false for values that are within the limit.
bool surely_within(vec4 value, float limit) {
    vec4 size = abs(value);
    return floatBitsToUint(size.r + size.g + size.b + size.a) <= floatBitsToUint(limit);
}

// An input may hold NaN and infinity. +Inf is a highlight that overflowed, so it is read as the
// brightest half float, and NaN and -Inf are read as 0. A kernel with many taps can test their sum
// with `surely_within`, and call this only when that fails.
vec4 finite(vec4 value) {
    vec4 stand_in = mix(vec4(0.0), vec4(MAX_HALF), equal(floatBitsToUint(value), uvec4(INFINITY_BITS)));
    return mix(stand_in, value, lessThan(magnitude_bits(value), uvec4(INFINITY_BITS)));
}

vec4 fetch(sampler2D image, ivec2 index) { return texelFetch(image, index, 0); }

// The position must lie between the centres of the picture's outermost pixels.
vec4 sample_inside(sampler2D image, vec2 position) { return textureLod(image, position, 0.0); }

vec4 sample_clamped(sampler2D image, vec2 position, vec2 size) {
    // Clamp to just before the last texel's centre, so that the filter never reads beyond the picture. Even
    // at weight 0, a NaN there would spoil the result.
    return sample_inside(image, min(position, (size - 0.5) * 0.9999999));
}

// Bilinear weights, quantised to steps of 1/256 as NVIDIA's texture unit does, with ties rounded up.
vec4 vkfx_bilinear_weights(vec2 share) {
    if (!VKFX_SOFTWARE) share = floor(share * 256.0 + 0.5) / 256.0;
    float both = VKFX_SOFTWARE ? share.x * share.y : floor(share.x * share.y * 256.0 + 0.5) / 256.0;
    return vec4(1.0 - share.x - share.y + both, share - both, both);
}

// Like `sample_clamped`, for an image that may hold NaN and infinity. Hardware filtering would spread them,
// so if the result is not finite, the four texels are fetched, made finite and blended in the shader.
vec4 sample_finite(sampler2D image, vec2 position, vec2 size) {
    vec4 value = sample_clamped(image, position, size);
    [[dont_flatten]] if (!surely_within(value, MAX_FLOAT)) {
        vec2 corner = clamp(position, vec2(0.5), size - 0.5) - 0.5;
        vec4 weights = vkfx_bilinear_weights(fract(corner));
        value = vec4(0.0);
        [[dont_unroll]] for (int i = 0; i < kept_a_loop(4); i++) {
            vec2 texel = min(floor(corner) + vec2(i & 1, i >> 1), size - 1.0);
            value += weights[i] * finite(fetch(image, ivec2(texel)));
        }
    }
    return value;
}

// The value of a mask or a map at `uv`, from 0 to 1: its stored luminance times its alpha.
float map_value(sampler2D map, vec2 uv, vec2 size) {
    vec4 stored = sample_finite(map, uv * size, size);
    return clamp(luminance(stored.rgb) * stored.a, 0.0, 1.0);
}

vec4 unpack_halves(uvec2 words) { return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)); }

// Rounds to the nearest half float. Drivers may truncate instead, which darkens a picture a little with
// every pass.
vec4 round_to_half(vec4 value) {
    // Packing and unpacking would be clearer, but compilers optimise that round trip away.
    const uint dropped_bits = 0x1fffu;
    return uintBitsToFloat((floatBitsToUint(value) + (dropped_bits + 1u) / 2u) & ~dropped_bits);
}

uvec2 pack_halves(vec4 value) {
    if (!VKFX_PACKING_ROUNDS) value = round_to_half(value);
    return uvec2(packHalf2x16(value.rg), packHalf2x16(value.ba));
}

// Prepares a colour for the pass's first output: NaN becomes 0, and the rest is clamped to the format's
// range and rounded to its precision.
vec4 storable(vec4 color) {
    const float limit = VKFX_HALF_OUTPUT ? MAX_HALF : MAX_FLOAT;
    [[dont_flatten]] if (!surely_within(color, limit)) {
        bvec4 is_nan = greaterThan(magnitude_bits(color), uvec4(INFINITY_BITS));
        color = mix(clamp(color, -limit, limit), vec4(0.0), is_nan);
    }
    return VKFX_HALF_OUTPUT ? round_to_half(color) : color;
}

bool is_inside(ivec2 index, ivec2 size) { return all(lessThan(uvec2(index), uvec2(size))); }
