// A quad that covers the viewport. GODOT is 3 or 4, and FAR_DEPTH is the depth of its sky.

const float PI = 3.14159265359, TAU = 6.28318530718, E = 2.71828182846;
const bool OUTPUT_IS_SRGB = false, IN_SHADOW_PASS = false;
const float CLIP_SPACE_FAR = FAR_DEPTH, EXPOSURE = 1.0;
const int VIEW_INDEX = 0, VIEW_MONO_LEFT = 0, VIEW_RIGHT = 1;
const vec3 EYE_OFFSET = vec3(0.0);
float TIME = mod(vkfx_time, 3600.0);
vec2 VIEWPORT_SIZE = vkfx_size;

uniform sampler2D SCREEN_TEXTURE : hint_screen_texture, filter_linear_mipmap, repeat_disable;
uniform sampler2D DEPTH_TEXTURE : hint_depth_texture, filter_nearest, repeat_disable;

// Godot 3's clip space has y upwards and depth from -1. Godot 4's has y downwards and depth from 0.
const vec2 vkfx_clip_scale = GODOT == 3 ? vec2(-2.0, 2.0) : vec2(2.0, 1.0);
const vec2 vkfx_clip_start = GODOT == 3 ? vec2(1.0, -1.0) : vec2(-1.0, 0.0);
float vkfx_reverses = float(vkfx_far_depth != FAR_DEPTH);
vec3 vkfx_scale = vec3(2.0, vkfx_clip_scale * vec2(1.0, 1.0 - 2.0 * vkfx_reverses));
vec3 vkfx_start = vec3(-1.0, vkfx_clip_start + vec2(0.0, vkfx_clip_scale.y * vkfx_reverses));

mat4 vkfx_affine(vec3 scale, vec3 start) {
    return mat4(scale.x, 0, 0, 0, 0, scale.y, 0, 0, 0, 0, scale.z, 0, start, 1);
}

mat4 PROJECTION_MATRIX = vkfx_affine(vkfx_scale, vkfx_start) * vkfx_view_to_screen;
mat4 INV_PROJECTION_MATRIX =
    vkfx_screen_to_view * vkfx_affine(1.0 / vkfx_scale, -vkfx_start / vkfx_scale);
mat4 VIEW_MATRIX = vkfx_world_to_view, INV_CAMERA_MATRIX = vkfx_world_to_view;
mat4 INV_VIEW_MATRIX = vkfx_view_to_world, CAMERA_MATRIX = vkfx_view_to_world;
mat4 MAIN_CAM_INV_VIEW_MATRIX = vkfx_view_to_world;
vec3 CAMERA_POSITION_WORLD = vkfx_view_to_world[3].xyz;
vec3 CAMERA_DIRECTION_WORLD = vkfx_view_to_world[2].xyz;

// The quad's node is at the world's origin.
mat4 MODEL_MATRIX = mat4(1.0), WORLD_MATRIX = mat4(1.0), MODELVIEW_MATRIX = vkfx_world_to_view;
vec3 NODE_POSITION_WORLD = vec3(0.0), NODE_POSITION_VIEW = vkfx_world_to_view[3].xyz;

varying vec2 vkfx_quad_uv;
vec4 COLOR = vec4(1.0);

#ifdef VKFX_VERTEX

// A QuadMesh, whose UV starts at the top left.
vec3 VERTEX = vec3((vkfx_corner - 0.5) * 2.0, 0.0);
vec2 UV = vec2(vkfx_corner.x, 1.0 - vkfx_corner.y);
vec4 POSITION = vec4(VERTEX.xy * vec2(1.0, GODOT == 3 ? 1.0 : -1.0), 0.0, 1.0);

void vertex() {}

void vkfx_entry() {
    vertex();
    // A shader that doubles its vertices was written for a quad of side 1.
    if (POSITION.xy == (vkfx_corner - 0.5) * 4.0 * POSITION.w) {
        VERTEX = vec3(vkfx_corner - 0.5, 0.0);
        UV = vec2(vkfx_corner.x, 1.0 - vkfx_corner.y);
        vertex();
    }
    vkfx_quad_uv = UV;
    gl_Position = vec4(POSITION.xy, 0.0, POSITION.w);
}

#else

vec4 FRAGCOORD = gl_FragCoord;
vec2 SCREEN_UV = vkfx_uv;
vec2 UV = vkfx_quad_uv;
const bool FRONT_FACING = true;

vec3 ALBEDO = vec3(1.0), EMISSION;
float ALPHA = 1.0, ALPHA_SCISSOR_THRESHOLD, ALPHA_SCISSOR;
// Only lights, or what is drawn later, would read these.
float METALLIC, ROUGHNESS = 1.0, SPECULAR = 0.5, DEPTH;

void fragment() {}

void vkfx_entry() {
    fragment();
    if (ALPHA < ALPHA_SCISSOR_THRESHOLD || ALPHA < ALPHA_SCISSOR) discard;
    bool vkfx_is_cut = ALPHA_SCISSOR_THRESHOLD + ALPHA_SCISSOR > 0.0;
    vkfx_color = vec4(IS_UNSHADED ? ALBEDO : ALBEDO + EMISSION, vkfx_is_cut ? 1.0 : ALPHA);
}

#endif
