// LÖVE. Four shades of green on a coarse grid.
// vkfx view -i photo.jpg -e handheld.glsl cell=6

extern number cell = 4.0;
extern vec3 dark = vec3(0.06, 0.18, 0.09);
extern vec3 light = vec3(0.72, 0.84, 0.42);

vec4 effect(vec4 color, Image picture, vec2 uv, vec2 screen) {
    vec2 index = floor(screen / max(cell, 1.0));
    vec4 pixel = Texel(picture, (index + 0.5) * max(cell, 1.0) / love_ScreenSize.xy);
    float threshold = mod(2.0 * index.x + 3.0 * mod(index.y, 2.0), 4.0) / 4.0 + 0.125;
    float shade = floor(3.0 * dot(pixel.rgb, vec3(0.3, 0.59, 0.11)) + threshold) / 3.0;
    return vec4(mix(dark, light, shade), pixel.a) * color;
}
