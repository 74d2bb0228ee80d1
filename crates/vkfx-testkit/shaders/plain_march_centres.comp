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
// The first pass of ray-march, by plain sphere tracing.

#include "plain_march.glsl"
#include "ray_march/centres.glsl"
