/* vkfx
images = ["source"]
outputs = ["shadow"]

[data]
first_tap = "ivec2"   # from a pixel to the first one whose alpha counts in its shadow
taps = "int"          # along each axis
weights = "List"      # across and down, for each tap
*/
// Blurs the alpha and moves it, across and then down. With one channel a whole tile fits in shared
// memory, apron and all.

layout(local_size_x = 32, local_size_y = 4) in;

const int ROWS = 16;
const int MAX_APRON = 23;

shared vec2 weights[MAX_APRON + 1];
shared float alphas[ROWS + MAX_APRON][32 + MAX_APRON];
shared float across[ROWS + MAX_APRON][32];

float alpha_at(ivec2 index) {
    float alpha = finite(fetch(source, clamp(index, ivec2(0), output_size() - 1))).a;
    return is_inside(index, output_size()) ? alpha : 0.0;
}

void main() {
    ivec2 thread = ivec2(gl_LocalInvocationID.xy), threads = ivec2(gl_WorkGroupSize.xy);
    ivec2 tile = ivec2(threads.x, ROWS), corner = ivec2(gl_WorkGroupID.xy) * tile;
    ivec2 needed = tile + p.taps - 1;

    if (thread.y == 0 && thread.x < p.taps) {
        weights[thread.x] = vec2(list_at(p.weights, 2 * thread.x), list_at(p.weights, 2 * thread.x + 1));
    }
    for (int y = thread.y; y < needed.y; y += threads.y) {
        for (int x = thread.x; x < needed.x; x += threads.x) {
            alphas[y][x] = alpha_at(corner + p.first_tap + ivec2(x, y));
        }
    }
    barrier();
    for (int y = thread.y; y < needed.y; y += threads.y) {
        float sum = 0.0;
        for (int tap = 0; tap < p.taps; tap++) sum += weights[tap].x * alphas[y][thread.x + tap];
        across[y][thread.x] = sum;
    }
    barrier();
    for (int y = thread.y; y < ROWS; y += threads.y) {
        float sum = 0.0;
        for (int tap = 0; tap < p.taps; tap++) sum += weights[tap].y * across[y + tap][thread.x];
        ivec2 index = corner + ivec2(thread.x, y);
        if (is_inside(index, output_size())) imageStore(shadow, index, storable(vec4(sum)));
    }
}
