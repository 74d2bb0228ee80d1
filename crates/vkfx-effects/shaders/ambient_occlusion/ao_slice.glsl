// A *slice* is a plane through a surface point and the eye. In it, y points to the eye, and x runs across the
// picture. Each half of the slice, on one side of y, is cut into *sectors* that carry equal shares of the
// cosine-weighted light, from the surface's tangent up to y. A bit mask records which of them are blocked.

// One fewer than a mask has bits, since a shift by 32 is undefined.
const float SECTORS = 31.0;

struct HalfSlice {
    vec2 to_elevation;  // scales and offsets a direction's cosine with y, to 0 on the tangent and 1 along y
    vec2 to_sector;     // the coefficients of elevation² and elevation³
    float light;        // all that it carries, with 1/2 as the mean of every half slice
    uint blocked;
};

// `normal` is the unit normal's projection into the slice, with x pointing into this half.
//
// At an angle θ from y, light has the density cos(θ − n) · sin θ, where n is the normal's angle. Its integral
// needs an arccosine, so it is replaced with polynomials: one in sin n for the whole, and a cubic in the
// elevation for the share below a direction.
HalfSlice half_slice(vec2 normal) {
    float projected = length(normal), sine = normal.x / projected, cosine = normal.y / projected;
    float light = 0.5 + sine * (0.25 * PI + sine * (0.25 + (0.25 * PI - 0.75) * sine * sine));
    float curve = (1.0 + sine) * sine / (1.0 + cosine);
    vec2 to_elevation = vec2(1.0, sine) / max(1.0 + sine, 1e-4);
    return HalfSlice(to_elevation, SECTORS * vec2(1.0 + curve, -curve), projected * light, 0u);
}

// Adding 1.5 × 2²³ leaves the nearest whole number in a float's lowest bits, which is cheaper than converting it.
uint nearest_sector(float sectors) { return floatBitsToUint(sectors + 12582912.0) & 31u; }

// The sectors whose middles lie above the direction to (x, y).
uint sectors_above(HalfSlice side, float x, float y) {
    float cosine = y * inversesqrt(x * x + y * y);
    float elevation = clamp(cosine * side.to_elevation.x + side.to_elevation.y, 0.0, 1.0);
    return ~0u << nearest_sector(elevation * elevation * (side.to_sector.x + side.to_sector.y * elevation));
}

// Blocks the sectors that an occluder covers, which lies at x and reaches from `back` to `front` in y.
void block(inout HalfSlice side, float x, float back, float front) {
    side.blocked |= sectors_above(side, x, back) & ~sectors_above(side, x, front);
}

float blocked_light(HalfSlice side) { return side.light * float(bitCount(side.blocked)) / SECTORS; }
