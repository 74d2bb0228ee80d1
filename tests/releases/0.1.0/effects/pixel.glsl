/* vkfx
about = "Tints the picture in bands that drift across it."

[params]
tint = { type = "color", default = "#ff9a4d", about = "The colour of the bands." }
amount = { type = "float", default = 0.6, range = [0, 1], about = "How much of the tint shows." }
bands = { type = "float", default = 2, range = [0, 100], about = "How many cross the picture." }
speed = { type = "turns/s", default = 0.2, range = [-10, 10], about = "Bands that go by in a second." }
*/

// Runs once for each pixel. `color` is premultiplied, and `pixel.uv` runs from 0 to 1 from the top
// left. A rate such as `speed` arrives as its phase.
vec4 effect(Params p, vec4 color, Pixel pixel) {
    float band = 0.5 + 0.5 * sin(TAU * (p.bands * pixel.uv.x - p.speed));
    vec3 tinted = 2.0 * luminance(color.rgb) * p.tint.rgb;
    return vec4(mix(color.rgb, tinted, p.amount * band), color.a);
}
