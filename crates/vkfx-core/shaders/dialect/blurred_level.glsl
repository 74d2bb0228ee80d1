/* vkfx
images = ["above"]
ignores_color = true

[data]
above_size = "vec2"
across = "vec4"  # weights, from the centre outwards
down = "vec4"
stride = "vec2"  # between taps, in this level's pixels
*/
// A mip level that is the one above, halved and then blurred.

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D above) {
    vec2 scale = p.above_size / pixel.size, margin = 0.5 * p.stride;
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (int y = -3; y <= 3; y++) {
        [[unroll]] for (int x = -3; x <= 3; x++) {
            vec2 position = clamp(pixel.position + vec2(x, y) * p.stride, margin, pixel.size - margin);
            sum += p.across[abs(x)] * p.down[abs(y)] * sample_clamped(above, position * scale, p.above_size);
        }
    }
    return sum;
}
