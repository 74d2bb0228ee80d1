#version 450
// One instance is a block: six faces of two triangles.

#include "blocks.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 on_cube;
layout(location = 2) flat out vec3 normal;
layout(location = 3) flat out int index;
// x, y and w in clip space, in this frame and in the previous one.
layout(location = 4) out vec3 clip;
layout(location = 5) out vec3 previous_clip;

const vec2 QUAD[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};

// Turns the faces along z into those along x or y.
vec3 along(int axis, vec3 v) {
    return axis == 0 ? v.zxy : axis == 1 ? v.yzx : v;
}

vec4 corner_of(Block b) {
    // The sky is a cube turned inside out, made of directions, so that it lies at infinity.
    return index == SKY ? vec4(-on_cube, 0) : vec4(b.centre + b.axes * (on_cube * b.half_size), 1);
}

void main() {
    int face = gl_VertexIndex / 6;
    float side = face < 3 ? 1.0 : -1.0;
    on_cube = along(face % 3, vec3(QUAD[gl_VertexIndex % 6] * vec2(side, 1), side));
    index = gl_InstanceIndex;
    Block b = block(index, spin);
    normal = b.axes * along(face % 3, vec3(0, 0, side));

    vec4 corner = corner_of(b);
    position = corner.xyz;
    clip = corner * world_to_clip;
    previous_clip = corner_of(block(index, previous_spin)) * previous_world_to_clip;
    gl_Position = vec4(clip.xy, NEAR * corner.w, clip.z);
}
