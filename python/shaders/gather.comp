/* vkfx
images = ["samples"]
outputs = ["picture"]
tile = [32, 16]
constants = ["channels"]

[data]
size = "ivec2"          # of the picture
is_grey = "bool"        # whether the channels are grey and perhaps alpha
first = "int"           # the index of the top left pixel's first sample
strides = "ivec2"       # in samples, to the right and down
channel_stride = "int"
row_bits = "int"        # the logarithm of the width of `samples`
*/
// Gathers an array's samples into pixels, without changing their values.

#include "samples.glsl"

void main() {
    mat4 values;
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        // Threads beyond the border load the last pixel, so that no branch separates the loads.
        ivec2 pixel = min(pixel_index(i), p.size - 1);
        [[unroll]] for (int channel = 0; channel < 4; channel++) {
            values[i][channel] = channel < CHANNELS ? fetch(samples, texel_of(pixel, channel)).r : 1.0;
        }
    }
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        if (is_inside(pixel_index(i), p.size)) imageStore(picture, pixel_index(i), p.is_grey ? values[i].rrrg : values[i]);
    }
}
