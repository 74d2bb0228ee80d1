/* vkfx
images = ["source"]
outputs = ["target"]

[data]
direction = "vec2"
centre = "float"  # the weight of the pixel itself
taps = "List"     # an offset and a weight for each pair of pixels on one side
*/
// One pass of the usual separable Gaussian, which lets the bilinear filter take two pixels a tap.

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec2 size = vec2(output_size());
    vec2 position = vec2(index) + 0.5;
    vec4 sum = p.centre * sample_inside(source, position);
    for (int i = 0; i < p.taps.count; i += 2) {
        vec2 offset = list_at(p.taps, i) * p.direction;
        // Mirrored once, which is enough for any blur narrower than the picture.
        vec4 before = sample_inside(source, abs(position - offset));
        vec4 after = sample_inside(source, size - abs(size - position - offset));
        sum += list_at(p.taps, i + 1) * (before + after);
    }
    imageStore(target, index, round_to_half(sum));
}
