// Takes the screen, upside down, from itself.
shader_type canvas_item;
render_mode blend_sub;

void fragment() {
    COLOR = vec4(textureLod(SCREEN_TEXTURE, UV, 0.0).rgb, 0.8 * UV.x);
}
