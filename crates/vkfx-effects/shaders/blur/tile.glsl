// A tile of colours in shared memory, through which a workgroup passes from filtering columns to filtering
// rows. The including kernel defines TILE_PIXELS and FULL_PRECISION.

const int TILE_WORDS = 1 + FULL_PRECISION;

shared uvec2 tile[TILE_PIXELS * TILE_WORDS];

void tile_store(int index, vec4 color) {
    if (FULL_PRECISION != 0) {
        tile[index] = floatBitsToUint(color.rg);
        tile[index + TILE_PIXELS * FULL_PRECISION] = floatBitsToUint(color.ba);
    } else {
        tile[index] = pack_halves(color);
    }
}

vec4 tile_load(int index) {
    uvec2 first = tile[index];
    if (FULL_PRECISION != 0) return uintBitsToFloat(uvec4(first, tile[index + TILE_PIXELS * FULL_PRECISION]));
    return unpack_halves(first);
}
