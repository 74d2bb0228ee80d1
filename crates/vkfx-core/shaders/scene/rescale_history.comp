/* vkfx
images = ["source"]
outputs = ["target"]
tile = [16, 8]

[data]
source_size = "vec2"
*/
// Stretches a history to a new size. It interpolates by hand, because a history may have a format that the
// device cannot filter.

layout(local_size_x = TILE_WIDTH, local_size_y = TILE_HEIGHT) in;

vec4 texel(vec2 at) { return finite(fetch(source, ivec2(min(at, p.source_size - 1.0)))); }

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec2 position = max((vec2(index) + 0.5) * p.source_size / vec2(output_size()) - 0.5, 0.0);
    vec2 corner = floor(position), share = position - corner;
    vec4 upper = mix(texel(corner), texel(corner + vec2(1, 0)), share.x);
    vec4 lower = mix(texel(corner + vec2(0, 1)), texel(corner + vec2(1, 1)), share.x);
    imageStore(target, index, storable(mix(upper, lower, share.y)));
}
