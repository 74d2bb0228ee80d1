#version 330
// With one output, an initialised uniform, derivatives and discard.

uniform sampler2D u_tex0;
uniform vec3 gain = vec3(1.0, 0.5, 0.75);
uniform int steps;
in vec2 uv;
out vec4 color;

void main() {
    float slope = 4.0 * dFdy(uv.y) + 2.0 * fwidth(uv.x);
    if (uv.x > 0.75 && uv.y < 0.25) discard;
    vec4 pixel = texelFetch(u_tex0, ivec2(gl_FragCoord.xy), 0);
    for (int i = 0; i < steps; i++) pixel.rgb = pixel.gbr;
    color = vec4(pixel.rgb * gain + vec3(0.0, slope, 0.0), 0.5 + 0.5 * pixel.a);
}
