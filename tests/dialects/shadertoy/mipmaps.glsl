// Levels that are named, and one that the sampler chooses.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    vec4 chosen = texture(iChannel0, uv * 4.0);
    vec4 named = textureLod(iChannel0, uv, floor(uv.x * 4.0));
    fragColor = uv.y > 0.75 ? chosen : named;
}
