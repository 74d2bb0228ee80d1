// Plain sphere tracing of the built-in scene: each step goes as far as the nearest of all its parts.
//
// The ground stays an exact plane, and rays stop once they leave the scene upwards or outwards.

#include "ray_march/march.glsl"

// The scene lies below this height, and within this distance of the origin.
const float TOP = 16.0;
const float RADIUS = 64.0;

float scene_distance(vec3 world, out int nearest_part) {
    float nearest = HORIZON;
    [[unroll]] for (int part = 0; part < PARTS; part++) {
        float radius = distance_to_part(part, world);
        if (radius < nearest) nearest_part = part;
        nearest = min(nearest, radius);
    }
    return nearest;
}

float way_out(vec3 origin, vec3 direction) {
    float outwards = RADIUS - dot(origin, direction);
    return direction.y > 0.0 ? min(outwards, (TOP - origin.y) / direction.y) : outwards;
}

Hit march(Ray ray, Hit hit) {
    float t = 0.0, end = min(hit.t, way_out(ray.origin, ray.direction));
    for (int i = 1; i <= p.steps && t < end; i++) {
        int part;
        float radius = scene_distance(point_on(ray, t), part);
        if (radius < tolerance_at(ray, t) || i == p.steps) return Hit(t + radius, part);
        t += radius;
    }
    return hit;
}

float sun_clearance(vec3 world) {
    float clearance = 1.0, t = SHADOW_STEP, end = way_out(world, p.sun);
    for (int i = 0; i < p.steps && t < end && clearance > 0.0; i++) {
        int part;
        float radius = scene_distance(world + t * p.sun, part);
        clearance = min(clearance, radius / (PENUMBRA * t));
        t += max(radius, SHADOW_STEP);
    }
    return clearance;
}

float distance_within(vec3 world, float reach) {
    int part;
    return min(reach, scene_distance(world, part));
}
