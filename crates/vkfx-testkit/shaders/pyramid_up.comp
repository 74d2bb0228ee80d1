/* vkfx
images = ["smaller", "source"]
outputs = ["target"]

[data]
scale = "vec2"
share = "float"  # of the smaller level in the result
*/
// The usual bloom's way up: a 9-tap tent, mixed with the level of this size.

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec2 centre = (vec2(index) + 0.5) * p.scale;
    vec4 sum = vec4(0.0);
    [[unroll]] for (int i = 0; i < 9; i++) {
        ivec2 at = ivec2(i % 3, i / 3) - 1;
        sum += float((2 - abs(at.x)) * (2 - abs(at.y))) / 16.0 * sample_inside(smaller, centre + vec2(at));
    }
    imageStore(target, index, mix(fetch(source, index), sum, p.share));
}
