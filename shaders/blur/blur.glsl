/* vkfx
about = "A Gaussian blur, at nearly the same cost for every width."
custom = true
ignores_color = true
images = ["reduced"]

[params]
sigma = { type = "length", default = "1%", range = [0, 16384], about = "The standard deviation." }
edge = { type = "choice", choices = ["mirror", "clamp", "transparent"], default = "mirror", about = "What lies beyond the picture's borders." }

[data]
scale = "vec2"
offset = "vec2"
*/
// The last step of a wide blur: enlarges the reduced picture.

#include "include/spline.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D reduced) {
    return sample_spline(reduced, pixel.position * p.scale + p.offset);
}
