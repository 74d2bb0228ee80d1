// Antialiasing: more rays for the pixels that stand out from their neighbours.
//
// Edge pixels are a few percent of the picture, strung along lines. If each thread traced its own pixel,
// most would sit idle, so a workgroup lists its edge pixels and shares their rays among all its threads.

#include "shade.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

const uint THREADS = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
const uint RAYS = 8;
// The extra rays fade in between these contrasts, so that nothing pops as the camera moves.
const vec2 CONTRAST = vec2(0.025, 0.05);
// Sums are in fixed point, which makes them the same in any order.
const float FIXED_ONE = float(1 << 24);

shared uint edge_count;
shared uint edge_threads[THREADS];
shared uint sums[THREADS][4];

// A reversible tone map. Averaging tone-mapped values instead of radiance keeps an edge against the sun
// smooth.
vec3 compressed(vec3 light) { return light / (1.0 + brightest(light)); }

vec3 expanded(vec3 value) { return value / max(1.0 - brightest(value), 1e-4); }

ivec2 pixel_of(uint thread) {
    uvec2 within = uvec2(thread % gl_WorkGroupSize.x, thread / gl_WorkGroupSize.x);
    return ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy + within);
}

vec4 centre_at(ivec2 index) { return fetch(centres, clamp(index, ivec2(0), output_size() - 1)); }

vec3 tone_at(ivec2 index) { return sqrt(compressed(centre_at(index).rgb)); }

// Second differences, which a smooth gradient does not raise however steep it is.
float contrast_at(ivec2 index) {
    vec3 twice = 2.0 * tone_at(index);
    vec3 across = tone_at(index - ivec2(1, 0)) + tone_at(index + ivec2(1, 0)) - twice;
    vec3 down = tone_at(index - ivec2(0, 1)) + tone_at(index + ivec2(0, 1)) - twice;
    return brightest(max(abs(across), abs(down)));
}

// A lattice with one ray in each of eight rows and columns.
vec2 ray_offset(uint ray) { return (vec2(ray, (3 * ray + 2) % RAYS) + 0.5) / float(RAYS); }

void main() {
    uint thread = gl_LocalInvocationIndex;
    ivec2 index = pixel_of(thread);
    bool inside = is_inside(index, output_size());
    float edge = inside ? smoothstep(CONTRAST.x, CONTRAST.y, contrast_at(index)) : 0.0;

    if (thread == 0) edge_count = 0;
    sums[thread] = uint[](0, 0, 0, 0);
    barrier();
    if (edge > 0.0) edge_threads[atomicAdd(edge_count, 1)] = thread;
    barrier();

    for (uint job = thread; job < edge_count * RAYS; job += THREADS) {
        uint owner = edge_threads[job / RAYS];
        Hit hit;
        float beyond;
        cost = 0;
        vec3 light = radiance(camera_ray(vec2(pixel_of(owner)) + ray_offset(job % RAYS)), hit, beyond);
        uvec4 terms = uvec4(compressed(light) * FIXED_ONE, cost);
        [[unroll]] for (int i = 0; i < 4; i++) atomicAdd(sums[owner][i], terms[i]);
    }
    barrier();

    vec4 centre = centre_at(index);
    vec4 sum = vec4(sums[thread][0], sums[thread][1], sums[thread][2], sums[thread][3]);
    vec3 light = mix(centre.rgb, expanded(sum.rgb / (float(RAYS) * FIXED_ONE)), edge);
    if (inside) imageStore(traced, index, storable(vec4(light, centre.a + sum.a)));
}
