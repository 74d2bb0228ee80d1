/* vkfx
images = ["source"]
outputs = ["target"]
tile = [16, 8]

[data]
source_region = "ivec4"  # the origin, then the size
picture_size = "ivec2"
stride = "int"           # the picture's pixels from one output texel to the next
scale = "vec3"
bias = "vec3"
limits = "vec2"
is_normal = "bool"
is_octahedral = "bool"
turn = "vec3[3]"         # for normals, column after column
*/
// Converts scene data in a float, UNORM, SNORM or depth format.

#include "read_data.glsl"
