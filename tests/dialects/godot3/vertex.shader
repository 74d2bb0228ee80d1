// Moves the sprite's corners, and hands a value from one stage to the other.
shader_type canvas_item;

varying float height;

void vertex() {
    height = VERTEX.y / 32.0;
    VERTEX = VERTEX * 0.75 + vec2(8.0, 2.0);
}

void fragment() {
    if (UV.x < 0.25 && UV.y < 0.25) {
        discard;
    }
    COLOR = vec4(texture(TEXTURE, UV).rg, height, 1.0);
}
