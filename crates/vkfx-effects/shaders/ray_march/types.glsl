// The types that a scene and the tracer exchange.

// A cone: the pixel that it stands for is `width + t * spread` across at distance t.
struct Ray {
    vec3 origin;
    vec3 direction;
    float width;
    float spread;
    float smear;  // radians by which ripples too fine to draw have scattered it up and down
};

// A box that holds one part of a scene, and the frame in which that part is modelled.
struct Bounds {
    vec3 origin;  // of the frame, in the world
    mat3 axes;    // from the frame to the world; a rotation
    vec3 low;     // the box's corners, in the frame
    vec3 high;
};

struct Material {
    vec3 albedo;
    vec3 emission;
    vec3 normal;  // for shading, in the world
    float water;  // how much of the surface mirrors as water does
};

vec3 point_on(Ray ray, float t) { return ray.origin + t * ray.direction; }

float width_at(Ray ray, float t) { return ray.width + t * ray.spread; }

vec3 in_frame(Bounds bounds, vec3 world) { return (world - bounds.origin) * bounds.axes; }
