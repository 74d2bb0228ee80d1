// Frames are averaged, and the history is stored, on a logarithmic curve.
//
// In linear light one sample of a highlight would outweigh all the others, so edges would stay jagged and small
// lights would flicker. This curve bends as Reinhard's does around white, but has no ceiling, so half floats
// keep their precision at any exposure.

const float KNEE = 3.0;

// Colours outside the working gamut have negative channels.
vec3 with_sign_of(vec3 value, vec3 magnitude) {
    return uintBitsToFloat(floatBitsToUint(magnitude) | floatBitsToUint(value) & 0x80000000u);
}

// Alpha is averaged as it is, and the curve applies to the straight colour, so that a cut-out keeps its size and
// gets no fringe. The floor lets added light, which has no alpha, through.
float coverage(vec4 color) { return mix(0.1, 1.0, clamp(color.a, 0.0, 1.0)); }

vec4 compress(vec4 color) {
    if (!linear_space()) return color;
    return vec4(with_sign_of(color.rgb, coverage(color) * log2(1.0 + KNEE / coverage(color) * abs(color.rgb))), color.a);
}

vec4 expand(vec4 color) {
    if (!linear_space()) return color;
    float scale = coverage(color) / KNEE;
    return vec4(with_sign_of(color.rgb, scale * exp2(abs(color.rgb) / coverage(color)) - scale), color.a);
}

// One number for comparing colours. A shape on a transparent canvas stands out in it even if it is black.
float tone(vec4 color) { return color.r + color.g + color.b + color.a; }
