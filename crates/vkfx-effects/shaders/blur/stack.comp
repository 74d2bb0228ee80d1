/* vkfx
images = ["first?", "second?", "third?", "fourth?", "fifth?", "sixth?"]
outputs = ["target"]
tile = [32, 16]

[data]
places = "ivec4[6]"  # each image's corner in the target, and its size
*/
// Packs up to six images into one atlas, so that `vary.comp` can choose among them for each pixel.

layout(local_size_x = TILE_WIDTH / 2, local_size_y = TILE_HEIGHT / 2) in;
const uint COLUMN_HEIGHT = 8;

#include "include/four_pixels.glsl"

vec4 part(sampler2D image, ivec4 place, ivec2 index) {
    return is_inside(index - place.xy, place.zw) ? fetch(image, index - place.xy) : vec4(0.0);
}

void main() {
    vec4 colors[PIXELS];
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        ivec2 index = pixel_index(i);
        colors[i] = part(first, p.places[0], index) + part(second, p.places[1], index)
                  + part(third, p.places[2], index) + part(fourth, p.places[3], index)
                  + part(fifth, p.places[4], index) + part(sixth, p.places[5], index);
    }
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        if (is_inside(pixel_index(i), output_size())) imageStore(target, pixel_index(i), colors[i]);
    }
}
