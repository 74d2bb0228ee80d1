// Replaces scene.glsl when the scene comes from a user's file. That file is appended after everything else.
// For each function below that it defines, a macro such as `HAS_SCENE_MATERIAL` is defined.

#include "surroundings.glsl"

float scene_distance(vec3 at);
Material scene_material(vec3 at, vec3 normal);
Material scene_ground(vec2 at);
vec3 scene_sky(vec3 direction);

const int PARTS = 1;
// The scene ends this far from the origin.
const float REACH = 1000.0;

Bounds part_bounds(int part) { return Bounds(vec3(0.0), mat3(1.0), vec3(-REACH), vec3(REACH)); }

float part_distance(int part, vec3 at) { return scene_distance(at); }

Material part_material(int part, vec3 at, vec3 normal, float width) {
#ifdef HAS_SCENE_MATERIAL
    return scene_material(at, normal);
#else
    return Material(vec3(0.4, 0.33, 0.28), vec3(0.0), normal, 0.0);
#endif
}

#ifdef HAS_SCENE_GROUND
Material ground_material(vec2 at, float width) { return scene_ground(at); }
#endif

#ifdef HAS_SCENE_SKY
vec3 skylight(vec3 normal) { return scene_sky(normal); }

vec3 sky(Ray ray) { return scene_sky(ray.direction); }

vec4 haze(Ray ray, float t) { return vec4(0.0); }
#endif
