// An array's memory reaches a shader as an image of one channel, with the samples in the order of their
// addresses. Its width is a power of two.

layout(local_size_x = TILE_WIDTH / 2, local_size_y = TILE_HEIGHT / 2) in;
const uint COLUMN_HEIGHT = 2u;

#include "include/four_pixels.glsl"

// The texel that holds one channel of a pixel.
ivec2 texel_of(ivec2 pixel, int channel) {
    int index = p.first + pixel.x * p.strides.x + pixel.y * p.strides.y + channel * p.channel_stride;
    return ivec2(index & ((1 << p.row_bits) - 1), index >> p.row_bits);
}
