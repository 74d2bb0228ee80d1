/* vkfx
about = "Reduces the picture to a few colours, and dithers between them on sRGB values."
custom = true
images = ["thresholds"]

[params]
preset = { type = "choice", choices = ["amiga", "game-boy"], default = "amiga", about = "The colours, unless `colors` gives them: all that `bits` allow, or four greens by brightness." }
bits = { type = "int", default = 4, range = [1, 8], about = "The bits for each of red, green and blue. The Amiga had 4." }
colors = { type = "colors", about = "1 to 256 colours of your own, as #rrggbb,#rrggbb,..." }
ramp = { type = "bool", default = false, about = "Takes `colors` as even steps from black to white, and chooses by brightness alone." }
dither = { type = "choice", choices = ["ordered", "blue-noise", "none"], default = "ordered", about = "An 8 × 8 Bayer pattern, even noise, or just the nearest colour." }
cell = { type = "length", default = 1, range = [0, 16384], about = "The size of the dither's dots, rounded to whole pixels. After `pixelate`, give its `size`." }

[data]
entries = "List"   # red, green and blue of each colour; none for a grid of `bits`
is_ramp = "bool"
top_code = "float"
to_cell = "float"
last_cell = "int"  # the side of `thresholds` minus 1, a mask since the side is a power of two
*/
// Dithering with the user's colours searches all of them three times per pixel, so each colour costs nearly
// as much time as copying the picture. The presets and `ramp` need no search.

#include "include/straight.glsl"

vec3 palette_entry(List entries, int i) {
    return vec3(list_at(entries, i), list_at(entries, i + 1), list_at(entries, i + 2));
}

vec3 palette_nearest(List entries, vec3 wanted) {
    vec4 best = vec4(MAX_FLOAT);
    [[dont_unroll]] for (int i = 0; i < entries.count; i += 3) {
        vec3 entry = palette_entry(entries, i), miss = wanted - entry;
        if (dot(miss, miss) < best.a) best = vec4(entry, dot(miss, miss));
    }
    return best.rgb;
}

// Returns the palette colour that brings `mixed` closest to `wanted`, with its fraction of the mix in
// alpha. Distant colours are penalised, since their dots stand out.
vec4 palette_partner(List entries, vec3 wanted, vec3 mixed) {
    vec4 best = vec4(0.0);
    float best_gain = 0.0;
    [[dont_unroll]] for (int i = 0; i < entries.count; i += 3) {
        vec3 entry = palette_entry(entries, i), way = entry - mixed;
        float squared = dot(way, way), along = max(dot(wanted - mixed, way), 0.0);
        float share = min(along / (squared + 1e-9), 1.0);
        float gain = share * (2.0 * along - share * squared) / (1.0 + squared);
        if (gain > best_gain) best = vec4(entry, share), best_gain = gain;
    }
    return best;
}

// Picks one of up to three colours by `threshold`, each with the probability of its fraction in the mix
// that comes nearest to `wanted`.
vec3 palette_dithered(List entries, vec3 wanted, vec3 nearest, float threshold) {
    vec4 second = palette_partner(entries, wanted, nearest);
    vec4 third = palette_partner(entries, wanted, mix(nearest, second.rgb, second.a));
    return threshold < third.a ? third.rgb : threshold < mix(second.a, 1.0, third.a) ? second.rgb : nearest;
}

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D thresholds) {
    if (color.a <= 1e-30) return color;
    vec3 srgb = working_to_srgb(color.rgb / color.a);
    // Values within a tenth of an 8-bit code of a palette colour snap to it, so that rounding errors cause
    // no stray dots.
    float snap = p.top_code * (0.1 / 255.0);
    float threshold = clamp(fetch(thresholds, ivec2(pixel.position * p.to_cell) & p.last_cell).x, snap, 1.0 - snap);
    [[dont_flatten]] if (p.entries.count == 0) {
        srgb = floor(srgb * p.top_code + threshold) / p.top_code;
    } else [[dont_flatten]] if (p.is_ramp) {
        srgb = palette_entry(p.entries, 3 * int(clamp(luminance(srgb) * p.top_code + threshold, 0.0, p.top_code)));
    } else {
        vec3 nearest = palette_nearest(p.entries, srgb);
        bool stays = p.dither == PALETTE_DITHER_NONE || distance(srgb, nearest) < 0.1 / 255.0;
        srgb = stays ? nearest : palette_dithered(p.entries, srgb, nearest, threshold);
    }
    return vec4(srgb_to_working(srgb) * color.a, color.a);
}
