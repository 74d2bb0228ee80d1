/* vkfx
about = "Bends the picture like a barrel or a pincushion, or straightens what a lens has bent. Depth is not bent, so put it after the effects that use depth."
ignores_color = true
images = ["source"]

[params]
k1 = { type = "float", default = 0.15, range = [-1, 4], about = "Above 0 makes a barrel, and below 0 a pincushion. A pixel r half-diagonals from the centre shows what lay at r · (1 + k1 · r² + k2 · r⁴)." }
k2 = { type = "float", default = 0, range = [-1, 4], about = "As `k1`, but mostly in the corners." }
center = { type = "vec2", default = [0.5, 0.5], range = [0, 1], about = "The lens's axis, from 0,0 at the top left to 1,1." }
fit = { type = "bool", default = true, about = "Scales the result so that it just fills the frame." }
zoom = { type = "float", default = 1, range = [0.1, 10], about = "Magnifies the result, after `fit`." }
edge = { type = "choice", choices = ["transparent", "clamp", "mirror"], default = "transparent", about = "What lies beyond the picture's borders." }
*/
// The radial terms of Brown's model, with one bilinear tap.

float distortion_gain(Params p, float r_squared) { return 1.0 + r_squared * (p.k1 + r_squared * p.k2); }

// The greatest gain on the picture's border: at its nearest point, its furthest, or where the gain turns.
float distortion_at_border(Params p, vec2 size, float to_unit) {
    vec2 to_near = max(min(p.center, 1.0 - p.center) * size - 0.5, 0.0);
    vec2 to_far = max(p.center, 1.0 - p.center) * size - 0.5;
    float least = min(to_near.x, to_near.y);
    vec2 ends = vec2(least * least, dot(to_far, to_far)) * to_unit;
    float turn = min(max(-0.5 * p.k1 / min(p.k2, -1e-9), ends.x), ends.y);
    return brightest(vec3(distortion_gain(p, ends.x), distortion_gain(p, turn), distortion_gain(p, ends.y)));
}

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D source) {
    float to_unit = 4.0 / dot(pixel.size, pixel.size);
    float zoom = p.zoom * (p.fit ? max(distortion_at_border(p, pixel.size, to_unit), 0.1) : 1.0);
    vec2 offset = pixel.position - p.center * pixel.size;
    vec2 position = pixel.position + offset * ((distortion_gain(p, dot(offset, offset) * to_unit) - zoom) / zoom);

    [[dont_flatten]] if (p.edge == LENS_DISTORTION_EDGE_MIRROR) {
        position = abs(position - 2.0 * pixel.size * round(0.5 * position / pixel.size));
    }
    vec2 inside = clamp(min(position, pixel.size - position) + 0.5, 0.0, 1.0);
    float coverage = p.edge == LENS_DISTORTION_EDGE_TRANSPARENT ? inside.x * inside.y : 1.0;
    return coverage * sample_finite(source, position, pixel.size);
}
