/* vkfx
about = "Draws a line just inside each silhouette, where a surface lies before another or before the background. Needs depth and a camera."
blend = "normal"
custom = true
ignores_color = true
images = ["depth"]

[params]
width = { type = "length", default = "0.25%", range = [0, 64], about = "The width of the line, rounded to whole pixels. Below one pixel it fades." }
color = { type = "color", default = "#101018", about = "The colour of the line." }
threshold = { type = "float", default = 0.05, range = [0.0001, 1], about = "The least step in depth that gets a line, as a share of the distance; for an orthographic camera, of the view's height. The line is whole at about 1.5 times this." }

[data]
to_nearness = "vec2"  # scales and offsets depth, so that the background is 0 or less
least_step = "vec2"   # the scale and offset from nearness to the step in nearness that meets the threshold
reach = "ivec2"       # the width in pixels along an axis, and along each axis of a diagonal
ink = "vec4"          # `color`, faded
*/
// On any plane, depth is linear across the picture. So a pixel is compared with the mean of two
// opposite neighbours, and no floor draws a line, however flat the angle at which it is seen.

float outline_nearness(Params p, sampler2D depth, ivec2 index) {
    return min(fetch_depth(depth, index) * p.to_nearness.x + p.to_nearness.y, 1.0);
}

// Returns how much nearer a pixel is than its two opposite neighbours predict. The result is huge if either
// neighbour is background.
float outline_step(Params p, sampler2D depth, ivec2 index, float here, ivec2 offset) {
    float one = outline_nearness(p, depth, index + offset), other = outline_nearness(p, depth, index - offset);
    // A wire stands out on both sides, and counts only the greater step.
    float further = min(one, other);
    return further > 0.0 ? (here - further) + min(here - max(one, other), 0.0) : 1e9;
}

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D depth) {
    float here = outline_nearness(p, depth, pixel.index);
    if (here <= 0.0) return vec4(0.0);
    // Near a border the offset shrinks on both sides, so that the two neighbours stay opposite.
    ivec2 room = min(pixel.index, output_size() - 1 - pixel.index);
    ivec2 straight = min(room, p.reach.x), slanted = min(room, p.reach.y);
    ivec2 offsets[] = {ivec2(straight.x, 0), ivec2(0, straight.y), slanted, ivec2(slanted.x, -slanted.y)};
    float greatest = 0.0;
    [[unroll]] for (int i = 0; i < 4; i++) greatest = max(greatest, outline_step(p, depth, pixel.index, here, offsets[i]));
    return p.ink * clamp(2.0 * greatest / max(here * p.least_step.x + p.least_step.y, 1e-20) - 2.0, 0.0, 1.0);
}
