// Sphere tracing of one part of the scene at a time, and only inside that part's bounding box.
//
// Plain sphere tracing evaluates every part at every step, and creeps past each thing that it
// nearly meets. Here most rays take no step at all, and each step pays for one part. The marches
// that remain are too short to gain from over-relaxed steps.

#include "march.glsl"

// Where a line in a part's frame enters and leaves its bounds, grown by `margin`.
vec2 crossing(Bounds bounds, float margin, vec3 origin, vec3 direction) {
    vec3 slowness = 1.0 / mix(direction, vec3(1e-12), lessThan(abs(direction), vec3(1e-12)));
    vec3 to_low = (bounds.low - margin - origin) * slowness;
    vec3 to_high = (bounds.high + margin - origin) * slowness;
    vec3 enter = min(to_low, to_high), leave = max(to_low, to_high);
    return vec2(max(enter.x, max(enter.y, enter.z)), min(leave.x, min(leave.y, leave.z)));
}

Hit march(Ray ray, Hit hit) {
    int budget = cost + p.steps;
    [[unroll]] for (int part = 0; part < PARTS; part++) {
        Bounds bounds = part_bounds(part);
        vec3 origin = in_frame(bounds, ray.origin), direction = ray.direction * bounds.axes;
        vec2 span = crossing(bounds, 0.0, origin, direction);
        float end = min(span.y, hit.t);

        float t = max(span.x, 0.0);
        while (t < end && cost < budget) {
            cost++;
            float radius = part_distance(part, origin + t * direction);
            if (radius < tolerance_at(ray, t) || cost == budget) {
                if (t + radius < hit.t) hit = Hit(max(t + radius, 0.0), part);
                break;
            }
            t += radius;
        }
    }
    return hit;
}

float sun_clearance(vec3 world) {
    int budget = cost + p.steps;
    float clearance = 1.0;
    [[unroll]] for (int part = 0; part < PARTS; part++) {
        Bounds bounds = part_bounds(part);
        vec3 origin = in_frame(bounds, world), direction = p.sun * bounds.axes;
        float farthest = length(max(abs(bounds.low - origin), abs(bounds.high - origin)));
        vec2 span = crossing(bounds, PENUMBRA * farthest, origin, direction);

        float t = max(span.x, SHADOW_STEP);
        while (t < span.y && clearance > 0.0 && cost < budget) {
            cost++;
            float radius = part_distance(part, origin + t * direction);
            clearance = min(clearance, radius / (PENUMBRA * t));
            t += max(radius, SHADOW_STEP);
        }
    }
    return clearance;
}

float distance_within(vec3 world, float reach) {
    float nearest = reach;
    [[unroll]] for (int part = 0; part < PARTS; part++) {
        Bounds bounds = part_bounds(part);
        vec3 at = in_frame(bounds, world);
        [[dont_flatten]] if (distance(at, clamp(at, bounds.low, bounds.high)) < nearest) {
            nearest = min(nearest, part_distance(part, at));
        }
    }
    return nearest;
}
