#define GL_ES 1
#define __VERSION__ 100

uniform float progress : hint_range(0, 1) = 0.5;  // How far it has come, from `from` to `to`.

// Not called `from` and `to` here, since shaders use those names for themselves.
uniform sampler2D vkfx_from, vkfx_to;

float ratio = vkfx_size.x / vkfx_size.y;

vec4 getFromColor(vec2 uv) { return texture(vkfx_from, uv); }
vec4 getToColor(vec2 uv) { return texture(vkfx_to, uv); }

void vkfx_entry() { vkfx_color = transition(vkfx_uv); }
