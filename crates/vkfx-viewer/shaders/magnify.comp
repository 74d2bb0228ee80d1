/* vkfx
images = ["source"]
outputs = ["target"]

[data]
origin = "vec2"
footprint = "vec2"
source_size = "vec2"
checker_size = "int"
grey = "bool"
*/
// Draws part of an sRGB-encoded picture at its on-screen size, over a checkerboard.
//
// Each screen pixel is the mean of the source area that it covers. This box filter is exact at 1:1, does not
// alias when zoomed out, and shows square pixels when zoomed in.

layout(local_size_x = 16, local_size_y = 8) in;

// Beyond this many pixels a side, the footprint is sampled with gaps.
const int MAX_TAPS = 32;
const float DARK_SQUARE = 0.2;
const float LIGHT_SQUARE = 0.27;

vec4 mean_over(vec2 from, vec2 to) {
    ivec2 first = ivec2(from);
    ivec2 end = min(ivec2(ceil(to)), ivec2(p.source_size));
    ivec2 stride = (end - first) / MAX_TAPS + 1;
    vec4 sum = vec4(0.0);
    float area = 0.0;
    for (int y = first.y; y < end.y; y += stride.y) {
        for (int x = first.x; x < end.x; x += stride.x) {
            vec2 overlap = min(vec2(x, y) + 1.0, to) - max(vec2(x, y), from);
            vec4 straight = fetch(source, ivec2(x, y));
            sum += overlap.x * overlap.y * vec4(straight.rgb * straight.a, straight.a);
            area += overlap.x * overlap.y;
        }
    }
    return area > 0.0 ? sum / area : sum;
}

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec2 from = p.origin + vec2(index) * p.footprint;
    vec4 color = mean_over(from, from + p.footprint);
    ivec2 square = index / p.checker_size;
    float backdrop = ((square.x + square.y) & 1) == 0 ? DARK_SQUARE : LIGHT_SQUARE;
    vec3 shown = (p.grey ? color.rrr : color.rgb) + (1.0 - color.a) * backdrop;
    imageStore(target, index, vec4(shown, 1.0));
}
