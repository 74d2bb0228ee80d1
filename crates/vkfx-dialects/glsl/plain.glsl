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

// GLSL Sandbox's and others', whose names are common enough that the user may mean to set them.
float time : optional = vkfx_time;  // If left out, it is the time.
float uTime : optional = vkfx_time;  // If left out, it is the time.
vec3 resolution : optional = vec3(vkfx_size, 1.0);  // If left out, it is the picture's size.
vec3 uResolution : optional = vec3(vkfx_size, 1.0);  // If left out, it is the picture's size.
vec2 mouse : optional =
    vkfx_has_pointer ? vkfx_pointer / vkfx_size : vec2(0.0);  // If left out, it is the pointer.

void vkfx_entry() { main(); }
