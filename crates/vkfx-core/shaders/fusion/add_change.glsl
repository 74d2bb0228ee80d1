/* vkfx
images = ["original", "other"]
*/
// Adds what an effect has changed in `original` to another result of that same picture.

#include "include/finite.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D original, sampler2D other) {
    return color + (finite(fetch(other, pixel.index)) - finite(fetch(original, pixel.index)));
}
