// Shows what lies under transparent pixels, discards a corner, and reads a second picture.
extern Image other;

vec4 effect(vec4 color, Image tex, vec2 uv, vec2 pixel) {
    if (pixel.x > 38.0 && pixel.y < 7.0) discard;
    vec4 own = Texel(tex, uv);
    vec4 second = Texel(other, uv * 1.3);
    return vec4(mix(own.rgb, second.rgb, 0.3), 1.0 - 0.7 * own.a * uv.y);
}
