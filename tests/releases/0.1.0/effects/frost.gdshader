// Godot 4. Frosted glass that clears towards the middle, from the screen's mipmaps.
// vkfx view -i photo.jpg -e frost.gdshader softness=5

shader_type canvas_item;

uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;
uniform float softness : hint_range(0.0, 6.0) = 3.5;
uniform vec4 tint : source_color = vec4(0.8, 0.9, 1.0, 0.35);

void fragment() {
    float frost = smoothstep(0.2, 0.55, distance(SCREEN_UV, vec2(0.5)));
    vec2 grain = fract(sin(FRAGCOORD.xy * mat2(vec2(12.9, 78.2), vec2(39.3, 11.1))) * 437.5) - 0.5;
    vec3 behind = textureLod(screen, SCREEN_UV + 0.015 * frost * grain, softness * frost).rgb;
    COLOR = vec4(mix(behind, tint.rgb, tint.a * frost), 1.0);
}
