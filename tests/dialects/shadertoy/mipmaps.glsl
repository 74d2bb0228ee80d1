// Levels that are named, and one that the sampler chooses. Drivers may round a level's means either
// way, so those of steps.png are whole codes. They may choose any level from 2 to 2.5 here, so its
// blue is flat from level 2 on.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    vec4 chosen = texture(iChannel0, (4.0 * fragCoord + 1.0) / iResolution.xy).bbba;
    vec4 named = textureLod(iChannel0, uv, floor(uv.x * 4.0));
    fragColor = uv.y > 0.75 ? chosen : named;
}
