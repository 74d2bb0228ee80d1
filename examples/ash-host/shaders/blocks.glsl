// The scene is nothing but blocks, each a function of its index, so it needs no buffers.

layout(push_constant) uniform Constants {
    mat4 world_to_clip;
    vec3 eye;
    float spin;
    vec3 sun;
};

// The first block index of each kind of object. Blocks before `FAR_STONES` cast shadows.
const int GEM = 0, PLINTH = 1, UPRIGHTS = 2, LINTELS = 26, FAR_STONES = 38, GROUND = 66, SKY = 67;

const float TURN = 6.2831853;
const float CIRCLE_RADIUS = 12.0, UPRIGHT_HEIGHT = 5.6;

struct Block {
    vec3 centre;
    vec3 half_size;
    mat3 axes;
};

mat3 yaw(float angle) {
    float c = cos(angle), s = sin(angle);
    return mat3(c, 0, -s, 0, 1, 0, s, 0, c);
}

// A block that faces the middle of the scene, with its foot at the height `base`.
Block standing(float turns, float radius, float base, vec3 size) {
    mat3 axes = yaw(turns * TURN);
    return Block(axes * vec3(0, base + size.y / 2.0, radius), size / 2.0, axes);
}

Block block(int index) {
    if (index == GEM) {
        const mat3 on_its_corner = mat3(0.70711, 0.57735, -0.40825, 0, 0.57735, 0.81650, 0.70711, -0.57735, 0.40825);
        return Block(vec3(0, 1.9 + 0.1 * sin(2.0 * spin), 0), vec3(0.5), yaw(spin) * on_its_corner);
    }
    if (index == PLINTH) return standing(0.125, 0.0, 0.0, vec3(1.8, 0.5, 1.8));
    if (index < LINTELS) {
        float turns = float(index - UPRIGHTS) / float(LINTELS - UPRIGHTS);
        return standing(turns, CIRCLE_RADIUS, 0.0, vec3(1.3, UPRIGHT_HEIGHT, 0.9));
    }
    if (index < FAR_STONES) {
        float turns = (float(index - LINTELS) + 0.25) / float(FAR_STONES - LINTELS);
        return standing(turns, CIRCLE_RADIUS - 0.1, UPRIGHT_HEIGHT, vec3(5.0, 0.9, 1.3));
    }
    if (index < GROUND) {
        // Multiples of irrational numbers spread evenly, in no visible order.
        vec3 scatter = fract(float(index) * vec3(0.618034, 0.754878, 0.569840));
        vec3 size = vec3(3.0, 3.0 + 7.0 * scatter.z, 3.0);
        return standing(0.32 + 0.36 * scatter.x, 30.0 + 70.0 * scatter.y, 0.0, size);
    }
    return standing(0.0, 0.0, -1.0, vec3(2000, 1, 2000));
}
