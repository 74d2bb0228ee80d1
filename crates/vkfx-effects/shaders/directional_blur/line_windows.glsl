// Moving means along a few parallel lines, whose cells a workgroup has gathered in shared memory.
//
// The including kernel defines LINES, and declares the window: `reach`, `end_weights` and `gain`.

// The cells of each line that a workgroup gathers, and the number that one thread does.
const int CELLS = 128, GATHERED = CELLS * LINES / THREADS;
// The tile has room for its results' windows, and for one incomplete cell first.
const int LEAD = MAX_REACH + 1;
// The means that one thread finds.
const int OUTPUTS = 6;
const int TILE_PIXELS = (CELLS + CELLS / GATHERED) * LINES;
const int TILE_WORDS = 1 + FULL_PRECISION;

#include "blur/tile.glsl"

int lane = int(gl_LocalInvocationIndex) % LINES, segment = int(gl_LocalInvocationIndex) / LINES;

// A gap after each thread's cells spreads the threads over the banks of shared memory.
int place_of(int cell) { return (cell + int(uint(cell) / uint(GATHERED))) * LINES + lane; }

vec4 cell_at(int cell) { return tile_load(place_of(cell)); }

// The windows of the thread's results overlap. Each is their common part, plus cells from a run before it and
// from one after it. Nothing is subtracted, so a very bright cell leaves no rounding error behind.
void window_means(int centre, out vec4 means_at[OUTPUTS]) {
    int start = centre - p.reach, end = centre + p.reach;
    vec4 sum = vec4(0.0);
    for (int cell = start + OUTPUTS + 1; cell < end - 1; cell++) sum += p.gain * cell_at(cell);
    vec4 inner = p.gain * cell_at(start + OUTPUTS);
    [[unroll]] for (int i = OUTPUTS - 1; i >= 0; i--) {
        vec4 outer = p.gain * cell_at(start + i);
        means_at[i] = sum + p.end_weights.x * inner + p.end_weights.y * outer;
        sum += inner;
        inner = outer;
    }
    sum = vec4(0.0);
    inner = p.gain * cell_at(end - 1);
    [[unroll]] for (int i = 0; i < OUTPUTS; i++) {
        vec4 outer = p.gain * cell_at(end + i);
        means_at[i] += sum + p.end_weights.x * inner + p.end_weights.y * outer;
        sum += inner;
        inner = outer;
    }
}
