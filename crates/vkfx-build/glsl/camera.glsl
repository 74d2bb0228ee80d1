// The engine folds the host's clip-space conventions into these matrices, so shaders see only one
// convention.

struct Camera {
    mat4 screen_to_view;  // from (u, v, depth, 1), with v downwards
    mat4 view_to_world;
    float far_depth;      // 1, or 0 where depth is reversed
};

Camera vkfx_load_Camera(int at) {
    return Camera(vkfx_load_mat4(at), vkfx_load_mat4(at + 4), vkfx_load_float(at + 8));
}

float fetch_depth(sampler2D depth, ivec2 index) { return finite(fetch(depth, index)).r; }

bool is_background(float far_depth, float depth) {
    return far_depth == 0.0 ? depth <= 0.0 : depth >= 1.0;
}

bool is_background(Camera camera, float depth) { return is_background(camera.far_depth, depth); }

// The result is not finite on an infinite far plane, so test `is_background` first.
vec3 world_position(Camera camera, vec2 uv, float depth) {
    vec4 view = camera.screen_to_view * vec4(uv, depth, 1.0);
    return (camera.view_to_world * vec4(view.xyz / view.w, 1.0)).xyz;
}
