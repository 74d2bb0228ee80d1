/* vkfx
outputs = ["traced", "depth"]

[data]
camera = "Camera"
sun = "vec3"
phase = "float"
steps = "int"
world_to_screen = "mat4"
jitter = "vec2"
footprint = "float"  # the width of a ray, in pixels
stores_cost = "bool"
*/
// Traces one ray in every pixel: at its centre, plus the jitter.

#include "bounded_march.glsl"
#include "centres.glsl"
