// Frames are averaged, and the history is stored, on a logarithmic curve.
//
// In linear light one sample of a highlight would outweigh all the others, so edges would stay jagged and small
// lights would flicker. This curve bends as Reinhard's does around white, but has no ceiling, so half floats
// keep their precision at any exposure. It takes 1 to exactly 2, which keeps an opaque picture opaque.

const float KNEE = 3.0;

// Colours outside the working gamut have negative channels.
vec4 with_sign_of(vec4 value, vec4 magnitude) {
    return uintBitsToFloat(floatBitsToUint(magnitude) | floatBitsToUint(value) & 0x80000000u);
}

vec4 compress(vec4 color) { return linear_space() ? with_sign_of(color, log2(1.0 + KNEE * abs(color))) : color; }

vec4 expand(vec4 color) { return linear_space() ? with_sign_of(color, (exp2(abs(color)) - 1.0) / KNEE) : color; }

// One number for comparing colours. A shape on a transparent canvas stands out in it even if it is black.
float tone(vec4 color) { return color.r + color.g + color.b + color.a; }
