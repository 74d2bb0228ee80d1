// A canvas item that covers the viewport, with no lights. GODOT is 3 or 4.

const float PI = 3.14159265359, TAU = 6.28318530718, E = 2.71828182846;
const bool AT_LIGHT_PASS = false;
float TIME = mod(vkfx_time, 3600.0);

uniform sampler2D TEXTURE;
uniform sampler2D SCREEN_TEXTURE : hint_screen_texture, filter_linear_mipmap;
uniform sampler2D NORMAL_TEXTURE : hint_normal;

vec2 TEXTURE_PIXEL_SIZE = 1.0 / vec2(textureSize(TEXTURE, 0));
vec2 SCREEN_PIXEL_SIZE = 1.0 / vkfx_size;
vec4 MODULATE = vec4(1.0);

varying vec2 vkfx_item_uv, vkfx_item_vertex;
varying vec4 vkfx_item_color;

#ifdef VKFX_VERTEX

// An item's y points down in both versions, but Godot 3's screen y points up.
const float vkfx_down = GODOT == 3 ? -1.0 : 1.0;
mat4 SCREEN_MATRIX = mat4(
    2.0 / vkfx_size.x, 0.0, 0.0, 0.0,
    0.0, 2.0 * vkfx_down / vkfx_size.y, 0.0, 0.0,
    0.0, 0.0, 1.0, 0.0,
    -1.0, -vkfx_down, 0.0, 1.0);
mat4 PROJECTION_MATRIX = SCREEN_MATRIX;
mat4 MODEL_MATRIX = mat4(1.0), CANVAS_MATRIX = mat4(1.0);
mat4 WORLD_MATRIX = mat4(1.0), EXTRA_MATRIX = mat4(1.0);

// Mirrored, because Godot's two triangles meet along the other diagonal.
vec2 UV = vec2(1.0 - vkfx_corner.x, vkfx_corner.y);
vec2 VERTEX = UV * vkfx_size;
vec4 COLOR = vec4(1.0);
// Anticlockwise from the top left.
int VERTEX_ID = int(UV.x == 0.0 ? UV.y : 3.0 - UV.y);
int INSTANCE_ID;
vec4 INSTANCE_CUSTOM, CUSTOM0, CUSTOM1;
float POINT_SIZE = 1.0;

void vertex() {}

void vkfx_entry() {
    vertex();
    vkfx_item_uv = UV;
    vkfx_item_vertex = VERTEX;
    vkfx_item_color = COLOR;
    gl_Position = SCREEN_MATRIX * vec4(VERTEX, 0.0, 1.0);
}

#else

vec4 FRAGCOORD = gl_FragCoord;
vec2 SCREEN_UV = vkfx_uv;
vec2 UV = vkfx_item_uv;
vec2 VERTEX = vkfx_item_vertex;
vec4 REGION_RECT = vec4(0.0, 0.0, 1.0, 1.0);
vec2 POINT_COORD;

#ifdef STARTS_FROM_TEXTURE
vec4 COLOR = vkfx_item_color * texture(TEXTURE, UV);
#else
vec4 COLOR = vkfx_item_color;
#endif

// Only lights would read these.
vec3 NORMAL = vec3(0.0, 0.0, 1.0), NORMAL_MAP = NORMAL, NORMALMAP = NORMAL;
float NORMAL_MAP_DEPTH = 1.0, NORMALMAP_DEPTH = 1.0;
vec4 SPECULAR_SHININESS = vec4(1.0);
vec3 LIGHT_VERTEX = vec3(VERTEX, 0.0);
vec2 SHADOW_VERTEX = VERTEX;

void fragment() {}

void vkfx_entry() {
    fragment();
    vkfx_color = COLOR;
}

#endif
