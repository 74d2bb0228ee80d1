// The light that comes back along a ray: sun, sky, and one reflection in water.

#include "march.glsl"

// How far from any surface a camera's ray starts, and the steps that it may take to get there.
const float CLEARANCE = 0.01;
const int ESCAPE_STEPS = 48;
const int OCCLUSION_TAPS = 4;
const float OCCLUSION_REACH = 1.2;
// The reflectance of water at normal incidence. The physical value, 0.02, leaves the foreground dull.
const float WATER_REFLECTANCE = 0.12;
// The share of a polished surface's reflection that a dry one gives.
const float SHEEN = 0.5;

// The line from the near plane to the far one, which is well defined even if that is at infinity.
Ray line_of_sight(vec2 uv) {
    vec4 near = p.camera.screen_to_view * vec4(uv, 1.0 - p.camera.far_depth, 1.0);
    vec4 far = p.camera.screen_to_view * vec4(uv, p.camera.far_depth, 1.0);
    vec3 origin = (p.camera.view_to_world * vec4(near.xyz / near.w, 1.0)).xyz;
    vec3 direction = mat3(p.camera.view_to_world) * (far.xyz * near.w - near.xyz * far.w);
    return Ray(origin, normalize(direction), 0.0, 0.0, 0.0);
}

Ray camera_ray(vec2 position) {
    vec2 size = vec2(output_size());
    Ray ray = line_of_sight(position / size);
    Ray below = line_of_sight((position + vec2(0.0, 1.0)) / size);
    ray.width = distance(ray.origin, below.origin);
    ray.spread = max(distance(ray.direction, below.direction), 1e-6);
    // A camera that passes through a solid sees out of it.
    [[dont_unroll]] for (int i = 0; i < ESCAPE_STEPS; i++) {
        float inside = CLEARANCE - distance_within(ray.origin, CLEARANCE);
        if (inside <= 0.0) break;
        ray.origin = point_on(ray, inside + 4.0 * CLEARANCE);
    }
    return ray;
}

// The ground is the plane y = 0, seen from above.
Hit trace(Ray ray) {
    bool lands = ray.origin.y > 0.0 && ray.origin.y < -ray.direction.y * HORIZON;
    return march(ray, lands ? Hit(ray.origin.y / -ray.direction.y, GROUND) : Hit(HORIZON, SKY));
}

// Estimates the normal as the distance field's gradient, from samples at the corners of a tetrahedron.
vec3 part_normal(int part, vec3 at, float size) {
    vec3 gradient = vec3(0.0, 1e-12, 0.0);
    [[dont_unroll]] for (int i = 0; i < 4; i++) {
        vec3 corner = 2.0 * vec3(i & 1, i >> 1, (i ^ i >> 1 ^ 1) & 1) - 1.0;
        gradient += corner * part_distance(part, at + size * corner);
    }
    return normalize(gradient);
}

// Ambient occlusion: the fraction of the sky that a point sees, estimated from distances along its normal.
float openness(vec3 world, vec3 normal) {
    float open = 0.0;
    [[dont_unroll]] for (int i = 1; i <= OCCLUSION_TAPS; i++) {
        float height = OCCLUSION_REACH * float(i * i) / float(OCCLUSION_TAPS * OCCLUSION_TAPS);
        open += max(distance_within(world + height * normal, height), 0.0) / height;
    }
    open /= float(OCCLUSION_TAPS);
    return open * open;
}

// Schlick's approximation. `head_on` is the reflectance at normal incidence.
float fresnel(Ray ray, vec3 normal, float head_on) {
    return mix(head_on, 1.0, pow(clamp(1.0 + dot(ray.direction, normal), 1e-6, 1.0), 5.0));
}

// The light that a surface scatters or gives off.
vec3 surface_light(Ray ray, Hit hit, out Material material) {
    vec3 world = point_on(ray, hit.t), normal = vec3(0.0, 1.0, 0.0);
    float width = width_at(ray, hit.t);
    if (hit.part == GROUND) {
        material = ground_material(world.xz, width / -ray.direction.y);
    } else {
        Bounds bounds = part_bounds(hit.part);
        vec3 at = in_frame(bounds, world);
        normal = bounds.axes * part_normal(hit.part, at, max(0.25 * width, 2e-3));
        material = part_material(hit.part, at, normal, width);
    }

    float sunlit = max(dot(material.normal, p.sun), 0.0) * smoothstep(0.0, 0.05, dot(normal, p.sun));
    if (sunlit > 0.0) {
        vec3 lifted = world + (2.0 * tolerance_at(ray, hit.t) + 1e-3) * normal;
        sunlit *= smoothstep(0.0, 1.0, sun_clearance(lifted));
    }
    float open = openness(world, normal);
    vec3 diffuse = material.albedo * (sunlit * SUNLIGHT + open * skylight(material.normal));
    // Even rough stone takes the sky's colour at a glance, which outlines it against the light.
    float sheen = SHEEN * (1.0 - material.water) * open * fresnel(ray, material.normal, 0.02);
    return diffuse + sheen * skylight(reflect(ray.direction, material.normal)) + material.emission;
}

// Returns the light that arrives along `ray`, and writes the ray's first hit to `first`. `beyond` gets the
// length of the ray that is reflected there, or 0.
vec3 radiance(Ray ray, out Hit first, out float beyond) {
    vec3 light = vec3(0.0);
    float share = 1.0;
    [[dont_unroll]] for (int bounce = 0; bounce < 2 && share > 0.0; bounce++) {
        Hit hit = trace(ray);
        if (bounce == 0) first = hit;
        beyond = bounce == 0 ? 0.0 : hit.t;
        if (hit.part == SKY) {
            light += share * sky(ray);
            break;
        }
        vec4 air = haze(ray, hit.t);
        light += share * air.rgb;
        share *= 1.0 - air.a;

        Material material;
        vec3 surface = surface_light(ray, hit, material);
        float mirrored = material.water * fresnel(ray, material.normal, WATER_REFLECTANCE);
        light += share * (1.0 - mirrored) * surface;
        share *= mirrored;

        vec3 onwards = reflect(ray.direction, material.normal);
        // A ripple that would send the ray under the water sends it off the next ripple instead.
        if (hit.part == GROUND) onwards.y = abs(onwards.y);
        vec3 origin = point_on(ray, hit.t) + 2.0 * tolerance_at(ray, hit.t) * material.normal;
        ray = Ray(origin, onwards, width_at(ray, hit.t), ray.spread, WATER_SMEAR);
    }
    return light;
}
