/* vkfx
images = ["source"]
outputs = ["target"]
constants = ["across", "down"]
*/
// A plain copy: the floor under the cost of any effect.

layout(local_size_x = 16, local_size_y = 8) in;

ivec2 pixel_index(int i) {
    ivec2 block = ivec2(gl_WorkGroupID.xy) * ivec2(ACROSS, DOWN) + ivec2(i % ACROSS, i / ACROSS);
    return block * ivec2(gl_WorkGroupSize.xy) + ivec2(gl_LocalInvocationID.xy);
}

void main() {
    vec4 colors[ACROSS * DOWN];
    [[unroll]] for (int i = 0; i < ACROSS * DOWN; i++) {
        colors[i] = fetch(source, min(pixel_index(i), output_size() - 1));
    }
    [[unroll]] for (int i = 0; i < ACROSS * DOWN; i++) {
        if (is_inside(pixel_index(i), output_size())) imageStore(target, pixel_index(i), colors[i]);
    }
}
