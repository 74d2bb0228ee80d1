/* vkfx
images = ["centres"]
outputs = ["traced"]

[data]
camera = "Camera"
sun = "vec3"
phase = "float"
steps = "int"
*/
// The second pass of ray-march, by plain sphere tracing.

#include "plain_march.glsl"
#include "ray_march/edges.glsl"
