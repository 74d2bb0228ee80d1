// On a sprite: hints, defaults, a uniform with none, and both origins.
shader_type canvas_item;

uniform vec4 tint : hint_color = vec4(0.9, 0.4, 0.1, 1.0);
uniform float amount : hint_range(0, 1) = 0.5;
uniform vec2 shift;
uniform float unset;
uniform sampler2D missing : hint_black;

void fragment() {
    vec4 pixel = texture(TEXTURE, UV + shift * TEXTURE_PIXEL_SIZE);
    vec2 from_screen = FRAGCOORD.xy * SCREEN_PIXEL_SIZE;
    vec3 gradient = tint.rgb * vec3(UV.y, from_screen.y, 1.0);
    COLOR = vec4(mix(pixel.gbr, gradient, amount) + unset + texture(missing, UV).rgb, pixel.a);
}
