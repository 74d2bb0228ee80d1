#define GL_ES 1
#define __VERSION__ 300
#define HW_PERFORMANCE 1

uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;

// Assertions are not checked.
void st_assert(bool holds) {}
void st_assert(bool holds, int color) {}

void vkfx_entry() {
    vec4 vkfx_result = vec4(0.0);
    mainImage(vkfx_result, gl_FragCoord.xy);
    vkfx_color = vkfx_result;
}
