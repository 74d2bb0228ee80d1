// Light that is added to the screen.
shader_type canvas_item;
render_mode blend_add;

void fragment() {
    vec3 screen = textureLod(SCREEN_TEXTURE, vec2(1.0 - SCREEN_UV.x, SCREEN_UV.y), 0.0).rgb;
    COLOR = vec4(screen * vec3(1.0, 0.5, 0.2), SCREEN_UV.y);
}
