// Traces one ray per pixel. Stores the depth, and the radiance in rgb. Alpha holds the step count if that is
// to be shown. Otherwise it says how far behind the water a reflection seems to lie, in distances to the water.

#include "shade.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// What lies beyond the camera's far plane is drawn, and counts as background.
float depth_of(Ray ray, Hit hit) {
    if (hit.part == SKY) return p.camera.far_depth;
    vec4 screen = p.world_to_screen * vec4(point_on(ray, hit.t), 1.0);
    return clamp(screen.z / screen.w, 0.0, 1.0);
}

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    Ray ray = camera_ray(vec2(index) + 0.5 + p.jitter);
    ray.width *= p.footprint;
    ray.spread *= p.footprint;
    Hit hit;
    float beyond;
    vec3 light = radiance(ray, hit, beyond);
    float alpha = p.stores_cost ? float(cost) : hit.part == GROUND ? beyond / hit.t : 0.0;
    imageStore(traced, index, storable(vec4(light, alpha)));
    imageStore(depth, index, vec4(depth_of(ray, hit)));
}
