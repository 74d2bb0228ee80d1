// Loads parameters from the uniform buffer. Each `at` is the index of a 16-byte vector, and is a constant
// by the time that the driver compiles the shader.

layout(binding = VKFX_BINDING_PARAMS) uniform VkfxParams {
    uvec4 vkfx_vectors[VKFX_MAX_VECTORS];
};

layout(binding = VKFX_BINDING_LISTS) readonly buffer VkfxLists {
    float vkfx_lists[];
};

// Lavapipe 22 compiles a shader again on every dispatch if it can see which uniforms decide its branches,
// and frees none of the copies. Adding `vkfx_vectors[0].w`, which is always zero, to the index hides them.
layout(constant_id = VKFX_CONSTANT_SOFTWARE) const bool VKFX_SOFTWARE = false;

uvec4 vkfx_vector(int at) { return vkfx_vectors[at + int(VKFX_SOFTWARE) * int(vkfx_vectors[0].w)]; }

// Returns `count` plus that same run-time zero, so that a loop cannot be unrolled. NVIDIA's compiler
// unrolls any loop whose count it knows, and all the kernels of a frame share an instruction cache of about
// 8,000 instructions.
int kept_a_loop(int count) { return count + int(vkfx_vectors[0].w); }

layout(constant_id = VKFX_CONSTANT_COPIES_STEPS) const bool VKFX_COPIES_STEPS = true;

// Wraps the count of a loop that calls `emit`. Unrolling such a loop copies the fused steps, so this
// prevents unrolling when the copies would be slow to compile.
int emit_count(int count) { return VKFX_COPIES_STEPS ? count : kept_a_loop(count); }

struct List {
    int start;
    int count;
};

// Returns 0 for an index outside the list.
float list_at(List list, int index) {
    return uint(index) < uint(list.count) ? vkfx_lists[list.start + index] : 0.0;
}

ivec4 vkfx_load_ivec4(int at) { return ivec4(vkfx_vector(at)); }
ivec2 vkfx_load_ivec2(int at) { return vkfx_load_ivec4(at).xy; }
int vkfx_load_int(int at) { return vkfx_load_ivec4(at).x; }
bool vkfx_load_bool(int at) { return vkfx_load_int(at) != 0; }
List vkfx_load_List(int at) { return List(vkfx_load_ivec2(at).x, vkfx_load_ivec2(at).y); }
vec4 vkfx_load_vec4(int at) { return uintBitsToFloat(vkfx_vector(at)); }
vec3 vkfx_load_vec3(int at) { return vkfx_load_vec4(at).xyz; }
vec2 vkfx_load_vec2(int at) { return vkfx_load_vec4(at).xy; }
float vkfx_load_float(int at) { return vkfx_load_vec4(at).x; }

// A flag that seldom changes. The general pipeline loads it. In a fast-path pipeline it is a constant, which
// is true if its vector is among those listed, so the code that it skips is compiled out.
#define Rare bool
layout(constant_id = VKFX_CONSTANT_FAST_PATH) const bool VKFX_FAST_PATH = false;
layout(constant_id = VKFX_CONSTANT_SET_FLAGS + 0) const int VKFX_SET_0 = 0;
layout(constant_id = VKFX_CONSTANT_SET_FLAGS + 1) const int VKFX_SET_1 = 0;
layout(constant_id = VKFX_CONSTANT_SET_FLAGS + 2) const int VKFX_SET_2 = 0;
layout(constant_id = VKFX_CONSTANT_SET_FLAGS + 3) const int VKFX_SET_3 = 0;
layout(constant_id = VKFX_CONSTANT_SET_FLAGS + 4) const int VKFX_SET_4 = 0;
layout(constant_id = VKFX_CONSTANT_SET_FLAGS + 5) const int VKFX_SET_5 = 0;
layout(constant_id = VKFX_CONSTANT_SET_FLAGS + 6) const int VKFX_SET_6 = 0;
layout(constant_id = VKFX_CONSTANT_SET_FLAGS + 7) const int VKFX_SET_7 = 0;

Rare vkfx_load_Rare(int at) {
    if (!VKFX_FAST_PATH) return vkfx_load_bool(at);
    return at == VKFX_SET_0 || at == VKFX_SET_1 || at == VKFX_SET_2 || at == VKFX_SET_3
        || at == VKFX_SET_4 || at == VKFX_SET_5 || at == VKFX_SET_6 || at == VKFX_SET_7;
}

mat4 vkfx_load_mat4(int at) {
    return mat4(vkfx_load_vec4(at), vkfx_load_vec4(at + 1), vkfx_load_vec4(at + 2), vkfx_load_vec4(at + 3));
}

// The size of the pass's first output.
ivec2 output_size() { return vkfx_load_ivec2(0); }

layout(constant_id = VKFX_CONSTANT_LINEAR_SPACE) const bool VKFX_LINEAR_SPACE = true;

// Whether the working space is linear light, and not stored values.
bool linear_space() { return VKFX_LINEAR_SPACE; }
