/* vkfx
about = "Cuts the picture into tiles of 8 pixels, and pushes each pixel towards its tile's mean."
images = ["source"]

[params]
amount = { type = "float", default = 1, range = [-4, 1], about = "1 gives flat tiles, and below 0 adds contrast." }
*/

// One thread a pixel. Those past the border run too, and what they emit is dropped.
layout(local_size_x = 8, local_size_y = 8) in;

const uint THREADS = gl_WorkGroupSize.x * gl_WorkGroupSize.y;

shared vec4 sums[THREADS];

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    uint thread = gl_LocalInvocationIndex;
    vec4 color = finite(fetch(source, min(index, output_size() - 1)));

    sums[thread] = color;
    for (uint stride = THREADS / 2; stride > 0; stride /= 2) {
        barrier();
        if (thread < stride) sums[thread] += sums[thread + stride];
    }
    barrier();
    emit(index, max(mix(color, sums[0] / float(THREADS), p.amount), 0.0));
}
