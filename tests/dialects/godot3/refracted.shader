shader_type spatial;
render_mode unshaded;

void vertex() { POSITION = vec4(VERTEX, 1.0); }

void fragment() { ALBEDO = textureLod(SCREEN_TEXTURE, SCREEN_UV, floor(SCREEN_UV.x * 3.0)).rgb; }
