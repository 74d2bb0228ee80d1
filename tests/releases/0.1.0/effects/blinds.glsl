// gl-transitions. Slats open from left to right.
// vkfx render -i first.jpg -e blinds.glsl to=second.jpg progress=0s:0/2s:1 --duration 2 -o change.mp4

uniform float slats; // = 12.0
uniform float lag; // = 0.6

vec4 transition(vec2 uv) {
    float start = lag * floor(uv.x * slats) / slats;
    float open = clamp(progress * (1.0 + lag) - start, 0.0, 1.0);
    return fract(uv.x * slats) < open ? getToColor(uv) : getFromColor(uv);
}
