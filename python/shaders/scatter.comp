/* vkfx
images = ["picture"]
outputs = ["samples"]
tile = [32, 16]
constants = ["channels", "is_interleaved"]

[data]
size = "ivec2"          # of the picture
is_grey = "bool"        # whether the channels are grey and perhaps alpha
first = "int"           # the index of the top left pixel's first sample
strides = "ivec2"       # in samples, to the right and down
channel_stride = "int"
row_bits = "int"        # the logarithm of the width of `samples`
*/
// Scatters pixels to an array's samples, without changing their values.

#include "samples.glsl"

// The pixel and the channel of the thread's nth sample in a quarter of the tile. Neighbouring threads take neighbouring
// samples, so that they write whole lines of the cache. IS_INTERLEAVED says that a pixel's channels lie side by side.
ivec3 sample_at(int quarter, int n) {
    ivec2 pixel = pixel_index(quarter);
    if (IS_INTERLEAVED == 0) return ivec3(pixel, n);
    int lane = in_tile(0).x, along = n * int(gl_WorkGroupSize.x) + lane;
    return ivec3(pixel.x - lane + along / CHANNELS, pixel.y, along % CHANNELS);
}

void main() {
    mat4 values;
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        [[unroll]] for (int n = 0; n < CHANNELS; n++) {
            ivec3 at = sample_at(i, n);
            vec4 color = fetch(picture, min(at.xy, p.size - 1));
            values[i][n] = (p.is_grey ? color.raaa : color)[at.z];
        }
    }
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        [[unroll]] for (int n = 0; n < CHANNELS; n++) {
            ivec3 at = sample_at(i, n);
            if (is_inside(at.xy, p.size)) imageStore(samples, texel_of(at.xy, at.z), vec4(values[i][n]));
        }
    }
}
