// The scene is nothing but blocks, each a function of its index, so it needs no buffers.

// Push constants may be as few as 128 bytes. So each matrix has only its rows for x, y and w, since z is the
// same for all points in this projection.
layout(push_constant) uniform Constants {
    mat3x4 world_to_clip;
    mat3x4 previous_world_to_clip;
    vec3 eye;
    float spin;
    vec2 sun_slope;  // x and y of a direction to the sun whose z is -1
    float previous_spin;
    float mip_bias;
};

const float NEAR = 0.1;

// The first block index of each kind of object. Blocks before `FAR_STONES` cast shadows.
const int GEM = 0, MOONS = 1, PLINTH = 4, UPRIGHTS = 5, LINTELS = 29, FAR_STONES = 41, GROUND = 69, SKY = 70;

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

// `angle` is the spin of this frame or of the previous one.
Block block(int index, float angle) {
    if (index == GEM) {
        const mat3 on_its_corner = mat3(0.70711, 0.57735, -0.40825, 0, 0.57735, 0.81650, 0.70711, -0.57735, 0.40825);
        return Block(vec3(0, 1.9 + 0.1 * sin(2.0 * angle), 0), vec3(0.5), yaw(angle) * on_its_corner);
    }
    if (index < PLINTH) {
        // These circle the gem fast enough to blur.
        float turns = float(index - MOONS) / float(PLINTH - MOONS) - 8.0 * angle / TURN;
        return standing(turns, 2.4, 0.7 + 0.45 * float(index), vec3(0.55));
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
        vec3 scatter = fract(float(index - PLINTH + 1) * vec3(0.618034, 0.754878, 0.569840));
        vec3 size = vec3(3.0, 3.0 + 7.0 * scatter.z, 3.0);
        return standing(0.32 + 0.36 * scatter.x, 30.0 + 70.0 * scatter.y, 0.0, size);
    }
    return standing(0.0, 0.0, -1.0, vec3(2000, 1, 2000));
}
