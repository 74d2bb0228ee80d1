/* vkfx
images = ["source"]
outputs = ["target"]
tile = ["WIDTH * ACROSS", "HEIGHT * DOWN"]

[sizes]
width = 16
height = 8

[variants]
# The pixels that each thread copies. These compete to be the floor.
per_thread = [
    { across = 1, down = 1 },
    { across = 2, down = 1 },
    { across = 2, down = 2 },
    { across = 4, down = 2 },
]
*/
// A plain image copy. Its time is the lower bound against which the cost of effects is measured.

layout(local_size_x = WIDTH, local_size_y = HEIGHT) in;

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
