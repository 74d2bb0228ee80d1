// What any way of marching through the scene shares.

#ifdef HAS_SCENE_DISTANCE
#include "users_scene.glsl"
#else
#include "scene.glsl"
#endif

// These stand in `Hit.part` beside the scene's own parts, which count from 0.
const int SKY = -2;
const int GROUND = -1;

// Nothing is traced beyond this distance.
const float HORIZON = 1e4;
// A ray has hit when it is this share of its pixel from a surface.
const float TOLERANCE = 0.02;
// The width of a penumbra over the distance to what casts it.
const float PENUMBRA = 0.02;
// Shadow rays start this far along, and never step less.
const float SHADOW_STEP = 0.02;

struct Hit {
    float t;
    int part;
};

// The steps that this thread has taken, for `show=steps`.
int cost = 0;

// The floor keeps a narrow ray from asking for more than floats can give.
float tolerance_at(Ray ray, float t) { return max(TOLERANCE * width_at(ray, t), 1e-4); }

float distance_to_part(int part, vec3 world) {
    return part_distance(part, in_frame(part_bounds(part), world));
}

// The nearest part, if it is nearer than `hit`.
Hit march(Ray ray, Hit hit);

// The least, on the way to the sun, of the distance to the scene over the penumbra's width, up to 1.
float sun_clearance(vec3 world);

// The distance to the nearest part, up to `reach`.
float distance_within(vec3 world, float reach);
