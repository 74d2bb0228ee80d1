// Shadertoy's uniforms, which shaders that were ported from there declare for themselves.

vec3 iResolution = vec3(vkfx_size, 1.0);
float iTime = vkfx_time;
float iGlobalTime = vkfx_time;
float iTimeDelta = vkfx_delta;
float iFrameRate = vkfx_delta > 0.0 ? 1.0 / vkfx_delta : 60.0;
int iFrame = vkfx_frame;
vec4 iDate = vkfx_date - vec4(0.0, 1.0, 0.0, 0.0);
float iSampleRate = 44100.0;
float iChannelTime[4] = float[](vkfx_time, vkfx_time, vkfx_time, vkfx_time);

// The signs of z and w say whether the button is down, and whether it just went down.
vec4 iMouse = !vkfx_was_pressed ? vec4(0.0) : vec4(
    vkfx_dragged_to,
    vkfx_pressed_at * vec2(vkfx_is_down ? 1.0 : -1.0, vkfx_is_clicked ? 1.0 : -1.0));
