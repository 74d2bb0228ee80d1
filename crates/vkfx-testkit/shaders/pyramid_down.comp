/* vkfx
images = ["source"]
outputs = ["target"]

[data]
scale = "vec2"
*/
// The usual bloom's way down: 13 taps, as five overlapping boxes.

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec2 centre = (vec2(index) + 0.5) * p.scale;
    vec4 sum = vec4(0.0);
    [[unroll]] for (int i = 0; i < 9; i++) {
        ivec2 at = ivec2(i % 3, i / 3) - 1;
        sum += float((2 - abs(at.x)) * (2 - abs(at.y))) / 32.0 * sample_inside(source, centre + 2.0 * vec2(at));
    }
    [[unroll]] for (int i = 0; i < 4; i++) {
        sum += 0.125 * sample_inside(source, centre + 2.0 * vec2(i & 1, i >> 1) - 1.0);
    }
    imageStore(target, index, sum);
}
