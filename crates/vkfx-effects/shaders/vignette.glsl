/* vkfx
about = "Darkens the picture towards its corners."
custom = true
cost = 20

[params]
intensity = { type = "float", default = 0.7, range = [0, 1], about = "How far the picture fades to `color` where the vignette is whole." }
radius = { type = "float", default = 0.3, range = [0, 4], about = "Where the fade starts. The corners are 1 from the middle of the picture." }
softness = { type = "float", default = 0.8, range = [0, 4], about = "How much further out the fade is whole." }
roundness = { type = "float", default = 0, range = [0, 1], about = "From an ellipse with the picture's shape to a circle." }
center = { type = "vec2", default = [0.5, 0.5], range = [-4, 4], about = "The middle of the vignette, from 0 to 1 across the picture." }
color = { type = "color", default = "#000000", about = "What the picture fades to." }

[data]
to_ellipse = "vec4"  # scale and offset, from pixels to the units of `radius`
to_fade = "vec2"     # scale and offset, from those units to the fade's progress, 0 to 1
shade = "vec4"       # `color` times `intensity`
*/

vec4 effect(Params p, vec4 color, Pixel pixel) {
    float outwards = length(pixel.position * p.to_ellipse.xy + p.to_ellipse.zw);
    float fade = smoothstep(0.0, 1.0, outwards * p.to_fade.x + p.to_fade.y);
    // The shade lies only on what the picture covers.
    return vec4(color.rgb * (1.0 - fade * p.shade.a) + fade * color.a * p.shade.rgb, color.a);
}
