// On a rectangle over the screen, which it covers only in part.
shader_type canvas_item;

uniform sampler2D other;

void fragment() {
    vec3 screen = textureLod(SCREEN_TEXTURE, SCREEN_UV * 1.2 - vec2(0.05, 0.15), 0.0).rgb;
    float slope = 5.0 * dFdy(UV.y);
    COLOR = vec4(mix(screen.bgr, texture(other, UV).rgb, 0.25) + vec3(slope, 0, 0), 0.3 + 0.7 * UV.y);
}
