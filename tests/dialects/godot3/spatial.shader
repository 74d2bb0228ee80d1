// A full-screen quad that finds each pixel's place in the world.
shader_type spatial;
render_mode unshaded;

uniform vec4 fog : hint_color;
varying mat4 camera;

void vertex() {
    POSITION = vec4(VERTEX, 1.0);
    camera = CAMERA_MATRIX;
}

void fragment() {
    float depth = texture(DEPTH_TEXTURE, SCREEN_UV).x;
    vec4 view = INV_PROJECTION_MATRIX * vec4(vec3(SCREEN_UV, depth) * 2.0 - 1.0, 1.0);
    vec3 world = (camera * vec4(view.xyz / view.w, 1.0)).xyz;
    vec3 screen = textureLod(SCREEN_TEXTURE, SCREEN_UV, 0.0).rgb;
    vec3 place = vec3(0.5 + 0.04 * world.x, 0.5 + 0.04 * world.z, -0.05 * view.z / view.w);
    ALBEDO = 0.4 * screen + 0.4 * place + 0.2 * fog.rgb * SCREEN_UV.y;
}
