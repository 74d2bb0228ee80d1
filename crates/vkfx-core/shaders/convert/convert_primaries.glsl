/* vkfx
cost = 9

[data]
matrix = "vec3[3]"  # column after column
*/
// Takes linear light from one set of primaries to another.

vec4 effect(Params p, vec4 color, Pixel pixel) {
    return vec4(mat3(p.matrix[0], p.matrix[1], p.matrix[2]) * color.rgb, color.a);
}
