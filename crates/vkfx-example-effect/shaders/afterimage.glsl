/* vkfx
about = "Lets each frame linger in the next."
images = ["memory"]
ignores_color = true

[params]
keep = { type = "float", default = 0.8, range = [0, 1], about = "The share of the last frame." }

[passes]
memory = { images = ["source", "last_memory"] }
*/

vec4 memory(Params p, Pixel pixel, sampler2D source, sampler2D last_memory) {
    vec4 now = finite(fetch(source, pixel.index));
    return vec4(mix(now, fetch(last_memory, pixel.index), p.keep).rgb, now.a);
}

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D memory) { return fetch(memory, pixel.index); }
