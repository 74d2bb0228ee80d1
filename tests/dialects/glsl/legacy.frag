// As in glslViewer, with gl_FragColor.
#ifdef GL_ES
precision mediump float;
#endif

uniform sampler2D u_tex0;
uniform vec2 u_resolution;
uniform vec2 u_mouse;
uniform float u_time;
uniform float unset;
varying vec2 v_texcoord;

void main() {
    vec4 pixel = texture2D(u_tex0, v_texcoord + vec2(0.25, 0.125));
    vec2 st = gl_FragCoord.xy / u_resolution;
    float spot = 1.0 - smoothstep(2.0, 9.0, distance(gl_FragCoord.xy, u_mouse));
    gl_FragColor = vec4(pixel.b, mix(pixel.g, st.y, fract(u_time)), max(pixel.r, spot) + unset, 1.0);
}
