/* vkfx
about = "Prints the picture in two inks."

[params]
dark = { type = "color", default = "#1b1464", about = "What black becomes." }
light = { type = "color", default = "#ffd9a0", about = "What white becomes." }
*/

vec4 effect(Params p, vec4 color, Pixel pixel) {
    float tone = clamp(luminance(unpremultiplied(color).rgb), 0.0, 1.0);
    return mix(p.dark, p.light, tone) * color.a;
}
