// Darkens and brightens the screen, and leaves a corner alone.
shader_type canvas_item;
render_mode blend_mul;

void fragment() {
    if (UV.x > 0.75 && UV.y < 0.25) {
        discard;
    }
    COLOR = vec4(1.5 * UV, textureLod(SCREEN_TEXTURE, SCREEN_UV, 0.0).r, 0.5);
}
