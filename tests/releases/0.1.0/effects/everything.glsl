/* vkfx
about = "Uses every kind of parameter and datum, and every key of a header."
blend = "normal"
images = ["depth", "small", "turned"]
taps = 100

[params]
on = { type = "bool", default = true }
count = { type = "int", default = 3, range = [1, 9] }
gain = { type = "float", default = 0.5, about = "A number." }
absent = { type = "float" }
two = { type = "vec2", default = [0.1, 0.2] }
three = { type = "vec3", default = 0.3 }
four = { type = "vec4", default = [0.1, 0.2, 0.3, 0.4] }
gap = { type = "length", default = "10%" }
turn = { type = "turns/s", default = 0.1 }
spin = { type = "radians/s", default = 0.2 }
tint = { type = "color", default = "#ff8040" }
ink = { type = "srgb", default = "#4080ff" }
way = { type = "choice", choices = ["left", "right"], default = "right" }
table = { type = "list", default = [0.25, 0.75] }
inks = { type = "colors", default = "#102030,#405060" }
paper = { type = "picture" }
relief = { type = "map" }

[data]
time = "float"
frame = "int"
frame_seconds = "float"
pointer = "vec2"
camera = "Camera"
sun = "vec3"
has_depth = "bool"

[passes]
small = { images = ["source", "last_small"], size = [9, 5], format = "byte" }
turned = { images = ["source", "depth?"], scale = [1, 0.5], format = "full", tile = [16, 8] }
*/

#include "include/hash.glsl"
#include "include/straight.glsl"

vec4 small(Params p, Pixel pixel, sampler2D source, sampler2D last_small) {
    return sample_finite(source, pixel.uv * p.source_size, p.source_size) + fetch(last_small, pixel.index);
}

#ifdef PASS_TURNED
layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    for (int i = 0; i < 2; i++) {
        ivec2 index = ivec2(gl_GlobalInvocationID.xy) * ivec2(2, 1) + ivec2(i, 0);
        emit(index, finite(fetch(source, max(output_size() - 1 - index, 0))));
    }
}
#endif

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D paper, sampler2D relief, sampler2D depth, sampler2D small, sampler2D turned) {
    vec3 stripes[] = {
        vec3(p.on, float(p.count) / 9.0, p.gain), vec3(p.has_absent, p.two), p.three, p.four.yzw,
        vec3(p.gap / 10.0, p.turn, p.spin), p.tint.rgb, working_color(p.ink).rgb,
        vec3(p.way == WAY_RIGHT, list_at(p.table, 1), list_at(p.inks, 4)),
        vec3(p.has_paper, p.has_relief, p.has_depth), vec3(p.time / 2.0, float(p.frame), 10.0 * p.frame_seconds),
        vec3(p.pointer, length(p.sun)), srgb_to_working(vec3(seeded_random(7, pixel.index.y))),
        0.5 + 0.5 * sin(world_position(p.camera, pixel.uv, min(fetch_depth(depth, pixel.index), 0.998))),
        sample_clamped(small, pixel.uv * p.small_size, p.small_size).rgb,
        sample_clamped(turned, pixel.uv * p.turned_size, p.turned_size).rgb,
    };
    return 0.9 * vec4(stripes[int(pixel.uv.x * 14.99)], 1.0);
}
