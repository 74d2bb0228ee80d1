// Finds the streak with the highest score in a workgroup, twice at most. Include this file after declaring the
// workgroup's size.

const uint VOTERS = gl_WorkGroupSize.x * gl_WorkGroupSize.y;

shared vec2 candidates[2][VOTERS];
// The highest score of each round, with its thread in the lowest bits.
shared uint winners[2];

void open_elections() {
    if (gl_LocalInvocationIndex < 2u) winners[gl_LocalInvocationIndex] = 0u;
    barrier();
}

// Returns `otherwise` if every score is 0.
vec2 elect(int round, vec2 streak, float score, vec2 otherwise) {
    if (score > 0.0) {
        candidates[round][gl_LocalInvocationIndex] = streak;
        atomicMax(winners[round], floatBitsToUint(score) & ~(VOTERS - 1u) | gl_LocalInvocationIndex);
    }
    barrier();
    return winners[round] == 0u ? otherwise : candidates[round][winners[round] % VOTERS];
}
