/* vkfx
fused = true
images = ["thresholds"]
tile = [32, 16]
loads = { input = 1 }

[data]
colors = "List"
dithers = "bool"
to_cell = "float"
last_cell = "int"
*/
// Dithers between colours of the user's. Each pixel finds the nearest colour, and then twice more the colour
// that best improves the mix. It shows each of the three with the probability of its share in that mix.
//
// All three searches visit every colour, which takes about 40 instructions a colour in all. A table of their
// results would be faster but give another picture, because the third colour follows the direction of a
// remainder that is often smaller than a cell of any table.

layout(local_size_x = TILE_WIDTH / 2, local_size_y = TILE_HEIGHT / 2) in;
const uint COLUMN_HEIGHT = 2;

#include "include/finite.glsl"
#include "include/four_pixels.glsl"
#include "include/straight.glsl"
#include "palette_dither.glsl"

const int THREADS = int(gl_WorkGroupSize.x * gl_WorkGroupSize.y);
// A search takes this many colours at a time.
const int BATCH = 4;

// A colour for each of the thread's pixels, which share the load of every entry.
#define Colors mat4x3

// The colours, padded so that each takes one load. The last is repeated to fill its batch.
shared vec4 entries[PALETTE_MAX_COLORS];

int count = p.colors.count / 3;

void load_entries() {
    for (int i = int(gl_LocalInvocationIndex); i < min(count + BATCH, PALETTE_MAX_COLORS); i += THREADS) {
        entries[i] = vec4(palette_color(p.colors, min(i, count - 1)), 0.0);
    }
    barrier();
}

// This is never quite 0, so that it can divide.
float squared_length(vec3 way) { return fma(way.r, way.r, fma(way.g, way.g, fma(way.b, way.b, 1e-9))); }

// How good the colour at the end of `way` is: as the nearest, or else to mix in and so move by `miss`.
float score_of(bool for_nearest, vec3 way, vec3 miss) {
    float squared = squared_length(way);
    // Mixing it in cuts the squared error by dot(way, miss)² / squared. That is divided by 1 + squared, since
    // the dots of a distant colour stand out. The root of the result ranks the same, and keeps its sign.
    return for_nearest ? -squared : dot(way, miss) * inversesqrt(fma(squared, squared, squared));
}

// For each pixel, finds the colour nearest to `from`, or else the one to mix with `from` to approach `wanted`.
// The earlier colour wins a tie.
Colors search(bool for_nearest, Colors from, Colors wanted) {
    Colors misses = wanted - from;
    vec4 best = vec4(-MAX_FLOAT);
    ivec4 winners = ivec4(0);
    [[dont_unroll]] for (int first = 0; first < count; first += BATCH) {
        [[unroll]] for (int k = 0; k < BATCH; k++) {
            vec3 entry = entries[first + k].rgb;
            vec4 scores;
            [[unroll]] for (int i = 0; i < PIXELS; i++) scores[i] = score_of(for_nearest, entry - from[i], misses[i]);
            winners = mix(winners, ivec4(first + k), greaterThan(scores, best));
            best = max(best, scores);
        }
    }
    return Colors(entries[winners.x].rgb, entries[winners.y].rgb, entries[winners.z].rgb, entries[winners.w].rgb);
}

// The share of `partner` in the mix with `from` that comes nearest to `wanted`.
float share_of(vec3 partner, vec3 from, vec3 wanted) {
    vec3 way = partner - from;
    return clamp(dot(wanted - from, way) / squared_length(way), 0.0, 1.0);
}

Colors dithered(Colors wanted, Colors nearest, vec4 thresholds) {
    Colors second = search(false, nearest, wanted), mixed, chosen;
    vec4 second_shares;
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        second_shares[i] = share_of(second[i], nearest[i], wanted[i]);
        mixed[i] = mix(nearest[i], second[i], second_shares[i]);
    }
    Colors third = search(false, mixed, wanted);
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        vec3 miss = wanted[i] - nearest[i];
        float threshold = dot(miss, miss) < PALETTE_SNAP * PALETTE_SNAP ? 1.0 : thresholds[i];
        float share = share_of(third[i], mixed[i], wanted[i]);
        chosen[i] = threshold < mix(second_shares[i], 1.0, share) ? second[i] : nearest[i];
        if (threshold < share) chosen[i] = third[i];
    }
    return chosen;
}

void main() {
    mat4 colors;
    vec4 pixel_thresholds;
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        ivec2 index = pixel_index(i);
        colors[i] = fetch_input(index);
        pixel_thresholds[i] = palette_threshold(thresholds, vec2(index) + 0.5, p.to_cell, p.last_cell, 1.0);
    }
    load_entries();
    make_finite(colors, 0.0);

    Colors wanted;
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        colors[i] = loaded_input(colors[i], pixel_index(i));
        wanted[i] = working_to_srgb(colors[i].rgb / coverage_of(colors[i]));
    }
    Colors chosen = search(true, wanted, wanted);
    if (p.dithers) chosen = dithered(wanted, chosen, pixel_thresholds);

    [[unroll]] for (int i = 0; i < emit_count(PIXELS); i++) {
        vec4 color = colors[i];
        emit(pixel_index(i), color.a > 1e-30 ? vec4(srgb_to_working(chosen[i]) * color.a, color.a) : color, color);
    }
}
