// Reads beyond every edge, from two channels, and swaps red and blue in one corner.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    vec4 first = textureLod(iChannel0, uv * 1.5 - vec2(0.3, 0.1), 0.0);
    vec4 second = texelFetch(iChannel1, ivec2(fragCoord) % textureSize(iChannel1, 0), 0);
    vec3 color = mix(first.rgb, second.rgb, 0.5 * second.a * uv.x);
    if (fragCoord.x < iChannelResolution[1].x && fragCoord.y < 9.0) color = color.bgr;
    fragColor = vec4(color, 0.25);
}
