/* vkfx
refines = true
ignores_color = true
*/
// Computes the flare's alpha after upsampling. Alpha is clamped, so it would not interpolate correctly.

vec4 effect(Params p, vec4 flare, Pixel pixel) { return added_light(flare.rgb); }
