/* vkfx
images = ["depth"]
outputs = ["motion"]
tile = [16, 8]

[data]
camera = "Camera"
sun = "vec3"
phase = "float"
jitter = "vec2"
previous_phase = "float"
reprojection = "mat4"              # from (u, v, depth, 1) to the same in the previous frame
previous_world_to_screen = "mat4"
*/
// The motion of the camera and of the built-in scene. It is a pass of its own so that it is culled when
// nothing reads it.

#include "include/reproject.glsl"
#include "scene.glsl"

layout(local_size_x = TILE_WIDTH, local_size_y = TILE_HEIGHT) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec2 size = vec2(output_size()), uv = (vec2(index) + 0.5 + p.jitter) / size;
    vec4 screen = vec4(uv, fetch_depth(depth, index), 1.0);
    vec4 before = p.reprojection * screen;
    if (!is_background(p.camera, screen.z)) {
        vec3 shift = surface_shift(world_position(p.camera, uv, screen.z), p.previous_phase);
        // The reprojected point has the homogeneous scale of the point in view space.
        before += p.previous_world_to_screen * vec4(shift, 0.0) * (p.camera.screen_to_view * screen).w;
    }
    imageStore(motion, index, vec4(motion_towards(before, uv, size), 0.0, 1.0));
}
