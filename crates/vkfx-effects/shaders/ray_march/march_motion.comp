/* vkfx
images = ["depth", "traced"]
outputs = ["motion"]
tile = [16, 8]

[data]
camera = "Camera"
sun = "vec3"
phase = "float"
jitter = "vec2"
follows_reflections = "bool"
previous_phase = "float"
reprojection = "mat4"              # from (u, v, depth, 1) to the same in the previous frame
previous_world_to_screen = "mat4"
*/
// The motion of the camera and of the built-in scene. It is a pass of its own so that it is culled when
// nothing reads it.

#include "include/reproject.glsl"
#include "scene.glsl"

layout(local_size_x = TILE_WIDTH, local_size_y = TILE_HEIGHT) in;

// The water shows little but what it mirrors, which moves as if it stood behind the surface. The rim of a
// reflection moves with the nearer thing. Depth cannot tell a later effect which that is, so it is chosen here.
vec3 to_reflection(ivec2 index, vec2 uv, vec3 world) {
    float beyond = fetch(traced, index).a;
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec2 side = (i < 2 ? ivec2(1, 0) : ivec2(0, 1)) * (i % 2 * 2 - 1);
        beyond = min(beyond, fetch(traced, clamp(index + side, ivec2(0), output_size() - 1)).a);
    }
    return beyond * (world - world_position(p.camera, uv, 1.0 - p.camera.far_depth));
}

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec2 size = vec2(output_size()), uv = (vec2(index) + 0.5 + p.jitter) / size;
    vec4 screen = vec4(uv, fetch_depth(depth, index), 1.0);
    vec4 before = p.reprojection * screen;
    if (!is_background(p.camera, screen.z)) {
        vec3 world = world_position(p.camera, uv, screen.z), shift = surface_shift(world, p.previous_phase);
        if (p.follows_reflections) shift += to_reflection(index, uv, world);
        // The reprojected point has the homogeneous scale of the point in view space.
        before += p.previous_world_to_screen * vec4(shift, 0.0) * (p.camera.screen_to_view * screen).w;
    }
    imageStore(motion, index, vec4(motion_towards(before, uv, size), 0.0, 1.0));
}
