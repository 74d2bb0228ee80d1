// Externs that are set, that have defaults, and that have neither.
extern number amount = 0.25;
extern vec2 shift;
extern number unset;
uniform vec3 tint = vec3(1.0, 0.6, 0.3);
extern bool swapped = true;
extern number opacity = 1.0;

vec4 effect(vec4 color, Image texture, vec2 texture_coords, vec2 screen_coords) {
    vec4 pixel = Texel(texture, texture_coords * 1.25 + shift) * color;
    if (swapped && screen_coords.y < 10.0) pixel.rg = pixel.gr;
    vec2 across = screen_coords / love_ScreenSize.xy;
    pixel.rgb = mix(pixel.rgb, tint * vec3(across, 1.0), amount) + unset;
    return vec4(pixel.rgb * opacity, pixel.a);
}
