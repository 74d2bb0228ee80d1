// Declarations that the marching code (`bounded_march.glsl`) and the shading code share.

#ifdef HAS_SCENE_DISTANCE
#include "users_scene.glsl"
#else
#include "scene.glsl"
#endif

// Special values of `Hit.part`. The scene's own parts count from 0.
const int SKY = -2;
const int GROUND = -1;

// Nothing is traced beyond this distance.
const float HORIZON = 1e4;
// A ray has hit when its distance from a surface is below this fraction of the pixel's footprint.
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

// The lower limit keeps the tolerance of a narrow ray above the precision of floats.
float tolerance_at(Ray ray, float t) { return max(TOLERANCE * width_at(ray, t), 1e-4); }

float distance_to_part(int part, vec3 world) {
    return part_distance(part, in_frame(part_bounds(part), world));
}

// Returns the ray's first hit on any part, or `hit` if that is nearer.
Hit march(Ray ray, Hit hit);

// The soft shadow term: the minimum, along the ray to the sun, of the distance to the scene divided by the
// penumbra's width. It is at most 1.
float sun_clearance(vec3 world);

// The distance to the nearest part, up to `reach`.
float distance_within(vec3 world, float reach);
