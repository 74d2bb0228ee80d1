#version 450
// One instance is a block: six faces of two triangles.

#include "blocks.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 on_cube;
layout(location = 2) flat out vec3 normal;
layout(location = 3) flat out int index;

const vec2 QUAD[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};

// Turns the faces along z into those along x or y.
vec3 along(int axis, vec3 v) {
    return axis == 0 ? v.zxy : axis == 1 ? v.yzx : v;
}

void main() {
    int face = gl_VertexIndex / 6;
    float side = face < 3 ? 1.0 : -1.0;
    on_cube = along(face % 3, vec3(QUAD[gl_VertexIndex % 6] * vec2(side, 1), side));
    index = gl_InstanceIndex;
    Block b = block(index);
    normal = b.axes * along(face % 3, vec3(0, 0, side));

    // The sky is a cube turned inside out, made of directions, so that it lies at infinity.
    position = index == SKY ? -on_cube : b.centre + b.axes * (on_cube * b.half_size);
    gl_Position = world_to_clip * vec4(position, index == SKY ? 0.0 : 1.0);
}
