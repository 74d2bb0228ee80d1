/* vkfx
about = "Prints the picture in dots of ink. Seen from afar, it keeps its tones."
custom = true

[params]
size = { type = "length", default = "1.2%", range = [0, 16384], about = "The distance between dots. Below three pixels they fade out." }
inks = { type = "choice", choices = ["cmyk", "black"], default = "cmyk", about = "Four screens at a printer's angles, or one." }
angle = { type = "float", default = 45, range = [-360, 360], about = "The angle of the black screen, in degrees." }
ink = { type = "color", default = "#000000", about = "The colour that black prints in." }
paper = { type = "color", default = "#ffffff", about = "The colour where there is no ink." }

[data]
screens = "vec2[4]"  # cyan, magenta, yellow and black: the cosine and sine of the angle, over `size`
softness = "float"   # how much a dot's share changes across a pixel at its edge
shown = "float"
*/

// Returns the fraction of its cell that a round dot covers when it has grown to reach `position`. Once the
// dot overlaps the cell's sides, a fitted curve subtracts the four circular segments outside.
float halftone_threshold(vec2 screen, vec2 position) {
    vec2 place = fract(vec2(dot(position, screen), position.y * screen.x - position.x * screen.y)) - 0.5;
    float squared = dot(place, place), beyond = max(squared - 0.25, 0.0);
    return PI * squared - beyond * sqrt(beyond) * (5.3 - 2.935 * beyond);
}

// Returns the antialiased ink coverage. The thresholds are uniformly distributed, so any ramp centred on
// `tone` gives a mean coverage of `tone`. The ramp narrows near 0 and 1, to keep paper clean and solids
// solid.
float halftone_ink(Params p, vec2 screen, vec2 position, float tone) {
    float ramp = clamp(2.0 * min(tone, 1.0 - tone), 1e-6, p.softness);
    float printed = clamp((tone - clamp(halftone_threshold(screen, position), 1e-6, 1.0 - 1e-6)) / ramp + 0.5, 0.0, 1.0);
    return mix(tone, printed, p.shown);
}

vec4 effect(Params p, vec4 color, Pixel pixel) {
    if (color.a <= 1e-30) return color;
    vec3 rgb = clamp(color.rgb / color.a, 0.0, 1.0), left = vec3(1.0);
    float black = 1.0 - luminance(rgb);
    [[dont_flatten]] if (p.inks == HALFTONE_INKS_CMYK) {
        // As in print, black ink is used mainly in dark tones, and the coloured inks supply the rest.
        black = 1.0 - brightest(rgb);
        black *= black * black;
        vec3 tones = clamp(1.0 - rgb / max(1.0 - black, 1e-6), 0.0, 1.0);
        [[unroll]] for (int c = 0; c < 3; c++) left[c] -= halftone_ink(p, p.screens[c], pixel.position, tones[c]);
    }
    left *= 1.0 - halftone_ink(p, p.screens[3], pixel.position, black);
    // On clear paper, a coloured ink is as opaque as a black one.
    float bare = min(left.r, min(left.g, left.b));
    vec4 print = mix(p.ink, p.paper, bare);
    return vec4(print.rgb + (left - bare) * (p.paper.rgb + (1.0 - p.paper.a) - p.ink.rgb), print.a) * color.a;
}
