// A tile of colours in shared memory, through which a workgroup passes from filtering columns to filtering
// rows. The including kernel defines TILE_PIXELS, and TILE_WORDS, which is 1 for half floats and 2 for full.

shared uvec2 tile[TILE_PIXELS * TILE_WORDS];

void tile_store(int index, vec4 color) {
    if (TILE_WORDS == 2) {
        tile[index] = floatBitsToUint(color.rg);
        tile[index + TILE_PIXELS * (TILE_WORDS - 1)] = floatBitsToUint(color.ba);
    } else {
        tile[index] = pack_halves(color);
    }
}

vec4 tile_load(int index) {
    uvec2 first = tile[index];
    if (TILE_WORDS == 2) return uintBitsToFloat(uvec4(first, tile[index + TILE_PIXELS * (TILE_WORDS - 1)]));
    return unpack_halves(first);
}
