/* vkfx
images = ["centres"]
outputs = ["traced"]

[data]
camera = "Camera"
sun = "vec3"
phase = "float"
steps = "int"
*/
// Traces the pixels on edges again, with more rays.

#include "bounded_march.glsl"
#include "edges.glsl"
