shader_type canvas_item;

void fragment() {
    COLOR = vec4(textureLod(SCREEN_TEXTURE, SCREEN_UV, floor(UV.x * 5.0) * 0.5).rgb, 1.0);
}
