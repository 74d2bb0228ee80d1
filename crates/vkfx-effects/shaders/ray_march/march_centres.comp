/* vkfx
outputs = ["traced", "depth"]

[data]
camera = "Camera"
sun = "vec3"
phase = "float"
steps = "int"
world_to_screen = "mat4"
*/
// Traces the centre of every pixel.

#include "bounded_march.glsl"
#include "centres.glsl"
