// Each workgroup covers a tile twice its own width and height, and each thread handles one pixel in each
// quarter. A thread loads all four first, because memory reaches its full bandwidth only with several loads
// in flight. The including kernel must declare its workgroup size and its fastest COLUMN_HEIGHT.

#include "columns.glsl"

const int PIXELS = 4;
const ivec2 TILE = ivec2(2 * gl_WorkGroupSize.x, 2 * gl_WorkGroupSize.y);

ivec2 tile_corner() { return ivec2(gl_WorkGroupID.xy) * TILE; }

ivec2 in_tile(int i) {
    return ivec2(i & 1, i >> 1) * ivec2(gl_WorkGroupSize.xy) + place_in_columns(COLUMN_HEIGHT);
}

ivec2 pixel_index(int i) { return tile_corner() + in_tile(i); }
