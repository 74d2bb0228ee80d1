/* vkfx
about = "Exposes the picture so that its mean brightness, in stops, is middle grey. Transparent pixels do not count, nor do black bars: whatever is 8 stops below the bright parts."
custom = true
cache = "vkfx::History"
images = ["metered"]
cost = 10

[params]
target = { type = "float", default = 0.18, range = [0.001, 16], about = "The light that the mean becomes." }
min = { type = "float", default = -24, range = [-24, 24], about = "The fewest stops to add." }
max = { type = "float", default = 24, range = [-24, 24], about = "The most stops to add." }
ignore_dark = { type = "float", default = 0.1, range = [0, 0.9], about = "The darkest share of the picture, which the mean leaves out." }
ignore_bright = { type = "float", default = 0.1, range = [0, 0.9], about = "The brightest share, likewise." }
adaptation = { type = "float", range = [0, 3600], about = "The seconds in which exposure follows 63% of a change. Each frame then depends on all before it, so `--frames` runs from frame 0. Without it, a frame is exposed by itself." }
*/

#include "include/straight.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D metered) {
    return with_light(color, clamp(light_of(color) * fetch(metered, ivec2(0)).x, -MAX_FLOAT, MAX_FLOAT));
}
