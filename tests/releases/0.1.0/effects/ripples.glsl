// Shadertoy. Rings spread over the picture from its middle, or from where it was last dragged.
// vkfx view -i photo.jpg -e ripples.glsl

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 center = iMouse.xy == vec2(0.0) ? 0.5 * iResolution.xy : iMouse.xy;
    vec2 offset = (fragCoord - center) / iResolution.y;
    float radius = length(offset);
    float slope = cos(60.0 * radius - 6.0 * iTime) * exp(-3.0 * radius);
    vec2 bend = 0.015 * iResolution.y * slope * offset / (radius + 0.02);
    vec3 color = texture(iChannel0, (fragCoord + bend) / iResolution.xy).rgb;
    fragColor = vec4(color * (1.0 + 0.15 * slope), 1.0);
}
