#define gl_FragColor vkfx_color
#define gl_Color vec4(1.0)
#define gl_TexCoord vkfx_coordinates

vec4 vkfx_coordinates[1] = vec4[](vec4(vkfx_uv, 0.0, 1.0));

// glslViewer's uniforms. A shader may declare a vector with fewer components.
float u_time = vkfx_time;
float u_delta = vkfx_delta;
int u_frame = vkfx_frame;
vec4 u_date = vkfx_date;
vec3 u_resolution = vec3(vkfx_size, 1.0);
vec4 u_mouse = vec4(vkfx_has_pointer ? vkfx_pointer : vec2(0.0), 0.0, 0.0);
float u_pixelDensity = 1.0;

// GLSL Sandbox's, whose names are common enough that the user may mean to set them.
float time : optional = vkfx_time;  // Follows the clock unless it is set.
vec3 resolution : optional = vec3(vkfx_size, 1.0);  // The picture's size unless it is set.

void vkfx_entry() { main(); }
