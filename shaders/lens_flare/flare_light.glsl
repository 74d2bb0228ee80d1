/* vkfx
refines = true
ignores_color = true
*/
// Gives the enlarged flare its alpha, which would not survive being enlarged where it is capped.

vec4 effect(Params p, vec4 flare, Pixel pixel) { return added_light(flare.rgb); }
