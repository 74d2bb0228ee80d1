/* vkfx
about = "Gives bright things a soft trail that rises and fades."
blend = "add"
images = ["trail"]

[params]
threshold = { type = "float", default = 0.5, range = [0, 16], about = "Only the light above this leaves a trail." }
life = { type = "float", default = 1, range = [0.01, 60], about = "The seconds in which a trail fades to a third." }
rise = { type = "length", default = "15%", range = [-4096, 4096], about = "How far it rises in a second." }

[data]
frame_seconds = "float"

[passes]
bright = { images = ["source"], scale = 0.5 }
trail = { images = ["bright", "last_trail"], scale = 0.25, format = "half" }
*/

// Each pass is a function of its name, with a sampler for each of its `images`.
vec4 bright(Params p, Pixel pixel, sampler2D source) {
    vec4 color = sample_finite(source, pixel.uv * p.source_size, p.source_size);
    return vec4(max(color.rgb - p.threshold, 0.0), 0.0);
}

// `last_trail` is what this pass drew in the frame before, and starts black.
vec4 trail(Params p, Pixel pixel, sampler2D bright, sampler2D last_trail) {
    vec2 below = pixel.uv + vec2(0.0, p.rise * p.frame_seconds / p.source_size.y);
    vec4 old = sample_clamped(last_trail, below * pixel.size, pixel.size);
    vec4 new = sample_clamped(bright, pixel.uv * p.bright_size, p.bright_size);
    return max(new, old * exp(-p.frame_seconds / p.life));
}

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D trail) {
    return added_light(sample_clamped(trail, pixel.uv * p.trail_size, p.trail_size).rgb);
}
