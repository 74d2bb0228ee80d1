/* vkfx
images = ["depth"]
outputs = ["target"]
tile = [16, 8]

[data]
reprojection = "mat4"  # from (u, v, depth, 1) to the same in the previous frame
jitter = "vec2"
*/
// The motion of a scene in which only the camera moves.

#include "include/reproject.glsl"

layout(local_size_x = TILE_WIDTH, local_size_y = TILE_HEIGHT) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec2 size = vec2(output_size()), uv = (vec2(index) + 0.5 + p.jitter) / size;
    vec4 before = p.reprojection * vec4(uv, fetch_depth(depth, index), 1.0);
    imageStore(target, index, vec4(motion_towards(before, uv, size), 0.0, 1.0));
}
