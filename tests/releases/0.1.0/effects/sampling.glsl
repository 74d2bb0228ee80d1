/* vkfx
about = "Sends ripples out from a point."
images = ["source"]
ignores_color = true

[params]
center = { type = "vec2", default = [0.5, 0.5], range = [-1, 2], about = "Where they start, from the top left." }
height = { type = "length", default = "0.6%", range = [0, 1000], about = "How far they move the picture." }
spacing = { type = "length", default = "8%", range = [1, 16384], about = "From one crest to the next." }
speed = { type = "turns/s", default = 0.5, range = [-10, 10], about = "Crests that go by in a second." }
*/

// `source` is the whole picture. Samplers take pixels, and a length arrives in pixels.
vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D source) {
    vec2 offset = pixel.position - p.center * pixel.size;
    float radius = length(offset), spacing = max(p.spacing, 1.0);
    float wave = sin(TAU * (radius / spacing - p.speed));
    vec2 shift = p.height * wave * offset / max(radius, spacing);
    return sample_finite(source, pixel.position + shift, pixel.size);
}
