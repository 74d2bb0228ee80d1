/* vkfx
fused = true
*/
// Runs a pass that is nothing but per-pixel steps.
//
// Each thread takes four pixels and loads them all first, because memory delivers its full rate
// only with several loads in flight.

layout(local_size_x = 16, local_size_y = 8) in;

const int PIXELS = 4;

ivec2 pixel_index(int i) {
    ivec2 block = 2 * ivec2(gl_WorkGroupID.xy) + ivec2(i & 1, i >> 1);
    return block * ivec2(gl_WorkGroupSize.xy) + ivec2(gl_LocalInvocationID.xy);
}

void main() {
    vec4 colors[PIXELS];
    vec4 sum = vec4(0.0);
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        colors[i] = fetch_input(pixel_index(i));
        sum += colors[i];
    }
    [[dont_flatten]] if (!surely_within(sum, MAX_FLOAT)) {
        [[unroll]] for (int i = 0; i < PIXELS; i++) colors[i] = finite(colors[i]);
    }
    [[unroll]] for (int i = 0; i < PIXELS; i++) emit(pixel_index(i), colors[i], colors[i]);
}
