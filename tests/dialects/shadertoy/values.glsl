// The standard uniforms, derivatives, and variables that nothing sets.
float unset_global;

void mainImage(out vec4 O, vec2 p) {
    float sum;
    for (int i; i < 3; i++) sum += 0.1;
    vec2 uv = p / iResolution.xy;
    O += vec4(uv * vec2(0.5, 0.7), sum + unset_global, 1.0);
    O.r += 0.3 * fract(iTime) * iResolution.z;
    O.b += 6.0 * dFdy(uv.y) + 3.0 * dFdx(uv.x) + iTimeDelta * float(iFrame);
    O.g += 0.3 * (1.0 - smoothstep(2.0, 8.0, distance(p, iMouse.xy)));
    O.rb -= 0.3 * (1.0 - smoothstep(2.0, 8.0, distance(p, abs(iMouse.zw)))) * sign(iMouse.zw);
    O.rgb = O.rgb * 1.6 - 0.2;
}
