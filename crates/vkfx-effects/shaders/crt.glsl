/* vkfx
about = "Shows the picture on a curved tube, with scanlines and stripes of phosphor. It keeps the mean light."
ignores_color = true
images = ["source"]

[params]
pitch = { type = "length", default = "0.5%", range = [0, 1024], about = "The distance between scanlines, and between stripes of one colour. It is rounded to whole pixels, and at least three." }
scanlines = { type = "float", default = 0.8, range = [0, 1], about = "How dark the gaps between lines are. Bright lines are wider, and fill them in part." }
grille = { type = "float", default = 0.35, range = [0, 1], about = "The strength of the red, green and blue stripes." }
curvature = { type = "float", default = 0.05, range = [0, 0.5], about = "How far the tube's corners are drawn in, as a share of their distance from the middle. Beyond the tube is black." }
*/

// How much of a pixel lies on the tube, whose corners are rounder the more it is curved.
float crt_coverage(vec2 from_middle, vec2 size, float curvature) {
    float radius = curvature * min(size.x, size.y);
    vec2 beyond = abs(from_middle) - 0.5 * size + radius;
    return clamp(0.5 + radius - length(max(beyond, 0.0)) - min(max(beyond.x, beyond.y), 0.0), 0.0, 1.0);
}

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D source) {
    vec2 outwards = 2.0 * pixel.uv - 1.0;
    vec2 position = pixel.position + 0.5 * p.curvature * pixel.size * outwards * outwards.yx * outwards.yx;
    color = sample_finite(source, position, pixel.size);

    // Both patterns are cosines about 1. They have no harmonics to beat with the pixels.
    // The lines bend with the picture, and the stripes keep to whole pixels.
    vec2 phase = TAU * (fract(vec2(pixel.position.x, position.y) / max(floor(p.pitch + 0.5), 3.0)) - 0.5);
    float gaps = p.scanlines * (1.0 - 0.6 * clamp(luminance(color.rgb), 0.0, 1.0));
    vec3 stripes = 1.0 + p.grille * (cos(phase.x) * vec3(-0.5, 1.0, -0.5) + sin(phase.x) * sqrt(0.75) * vec3(-1.0, 0.0, 1.0));
    float lit = (1.0 + gaps * cos(phase.y)) * crt_coverage(position - 0.5 * pixel.size, pixel.size, p.curvature);
    return vec4(color.rgb * stripes * lit, color.a);
}
