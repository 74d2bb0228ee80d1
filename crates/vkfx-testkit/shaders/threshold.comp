/* vkfx
images = ["source", "base?"]
outputs = ["target"]

[data]
source_size = "vec2"
scale = "vec2"
threshold = "float"
knee = "float"

[variants]
added = "bool"
halves = "bool"
*/
// The first pass of a glow, which keeps the bright pixels, and can halve the picture as well.

#include "filter_pass.glsl"

vec4 bright(vec2 position) {
    vec4 color = sample_clamped(source, position, p.source_size);
    return color * smoothstep(-p.knee, p.knee, (color.r + color.g + color.b) / 3.0 - p.threshold);
}

vec4 filtered(vec2 centre) {
    if (HALVES == 0) return bright(centre);
    vec2 d = vec2(0.25, -0.25) * p.scale;
    vec2 mirrored = vec2(d.x, -d.y);
    return 0.25 * (bright(centre - mirrored) + bright(centre + d) + bright(centre - d) + bright(centre + mirrored));
}
