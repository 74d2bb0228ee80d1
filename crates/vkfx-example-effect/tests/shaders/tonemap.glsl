/* vkfx
about = "Has a built-in effect's name, and swaps red and blue."
*/

vec4 effect(Params p, vec4 color, Pixel pixel) {
    return color.bgra;
}
