// Moves the picture's corners, and hands a value from one stage to the other.
varying vec2 corner;

#ifdef VERTEX
vec4 position(mat4 transform_projection, vec4 vertex_position) {
    corner = vertex_position.xy / love_ScreenSize.xy;
    vertex_position.xy = vertex_position.xy * 0.75 + vec2(8.0, 2.0);
    return transform_projection * vertex_position;
}
#endif

#ifdef PIXEL
vec4 effect(vec4 color, Image tex, vec2 uv, vec2 pixel) {
    return vec4(Texel(tex, uv).r, corner.y, 0.5 * corner.x + 4.0 * dFdx(uv.x), 1.0);
}
#endif
