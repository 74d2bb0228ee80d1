/* vkfx
images = ["motion"]
outputs = ["tiles"]
tile = ["SIDE", "SIDE"]

[sizes]
side = 32
max_streak = 256

[data]
size = "ivec2"
transform = "vec4"
*/
// Sums up the motion of each tile in two streaks: the longest, and the one that differs most from that. They
// are the same where the tile moves as one.

layout(local_size_x = 16, local_size_y = 8) in;

#include "include/columns.glsl"
#include "motion_election.glsl"
#include "motion_streak.glsl"

const int PIXELS = SIDE * SIDE / int(VOTERS);

vec2 streaks[PIXELS];

// The tile's streak that differs most from `from`. A thread that is sure to have none passes `may_differ` as
// false, which makes a still picture cheaper.
vec2 farthest_from(int round, vec2 from, bool may_differ) {
    vec2 farthest = from;
    float score = 0.0;
    if (may_differ) {
        [[unroll]] for (int i = 0; i < PIXELS; i++) {
            float other = length_squared(streaks[i] - from);
            if (other > score) farthest = streaks[i], score = other;
        }
    }
    return elect(round, farthest, score, from);
}

void main() {
    ivec2 first = ivec2(gl_WorkGroupID.xy) * SIDE + place_in_columns(2u);
    vec2 stored[PIXELS];
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        stored[i] = fetch(motion, min(first + ivec2(i & 1, i >> 1) * ivec2(gl_WorkGroupSize.xy), p.size - 1)).xy;
    }
    open_elections();
    float sum = 0.0;
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        streaks[i] = raw_streak(stored[i]);
        sum += length_squared(streaks[i]);
    }
    [[dont_flatten]] if (!is_within_limit(sum)) {
        [[unroll]] for (int i = 0; i < PIXELS; i++) streaks[i] = streak_of(stored[i]);
    }
    vec2 longest = farthest_from(0, vec2(0.0), floatBitsToUint(sum) != 0u);
    vec2 other = farthest_from(1, longest, longest != vec2(0.0));
    if (gl_LocalInvocationIndex == 0u) imageStore(tiles, ivec2(gl_WorkGroupID.xy), vec4(longest, other));
}
