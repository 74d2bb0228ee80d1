// Plain GLSL, as for glslViewer. One wedge of the picture, mirrored around the middle.
// vkfx view -i photo.jpg -e kaleidoscope.frag wedges=8

uniform sampler2D u_tex0;
uniform vec2 u_resolution;
uniform float u_time;
uniform float wedges = 6.0;

void main() {
    vec2 offset = gl_FragCoord.xy - 0.5 * u_resolution;
    float wedge = 6.2831853 / max(wedges, 1.0);
    float angle = abs(mod(atan(offset.y, offset.x), wedge) - 0.5 * wedge) + 0.2 * u_time;
    vec2 across = 0.5 * length(offset) * vec2(cos(angle), sin(angle)) / u_resolution;
    gl_FragColor = texture2D(u_tex0, 0.5 + across);
}
