#version 450
// Linear HDR light from the sun, the sky and the gem, and motion vectors.

#include "blocks.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 on_cube;
layout(location = 2) flat in vec3 normal;
layout(location = 3) flat in int index;
layout(location = 4) in vec3 clip;
layout(location = 5) in vec3 previous_clip;

layout(location = 0) out vec4 color;
layout(location = 1) out vec2 motion;

vec3 sun = normalize(vec3(sun_slope, -1));

const vec3 SUNLIGHT = vec3(1.0, 0.42, 0.13), GEM_LIGHT = vec3(0.05, 0.6, 1.0);
const vec3 HORIZON = vec3(0.42, 0.13, 0.07), ZENITH = vec3(0.012, 0.025, 0.09);

vec3 air(vec3 ray) {
    float from_sun = distance(ray, sun);
    vec3 dusk = mix(ZENITH, HORIZON, exp(-7.0 * max(ray.y, 0.0) - 0.9 * from_sun));
    return dusk + 0.5 * SUNLIGHT * exp(-7.0 * from_sun);
}

vec3 sky(vec3 ray) {
    float from_sun = distance(ray, sun);
    float disc = 1.0 - smoothstep(0.028, 0.034, from_sun);
    return air(ray) + SUNLIGHT * (16.0 * disc + 6.0 * exp(-13.0 * from_sun));
}

// The fraction of sunlight that reaches `from`. Traces a ray to the sun against each shadow-casting block; a
// ray that grazes an edge gives partial shadow.
float sunshine(vec3 from) {
    float lit = 1.0;
    for (int other = 0; other < FAR_STONES; other++) {
        Block b = block(other, spin);
        vec3 per_step = 1.0 / (sun * b.axes);
        vec3 middle = (b.centre - from) * b.axes * per_step, reach = b.half_size * abs(per_step);
        vec3 enters = middle - reach, leaves = middle + reach;
        float near = max(enters.x, max(enters.y, enters.z)), far = min(leaves.x, min(leaves.y, leaves.z));
        if (other != index && far > 0.0) lit *= smoothstep(-0.04, 0.04, (near - far) / far);
    }
    return lit;
}

// Flagstones, with joints that fade as they get thinner than a pixel.
float paving(vec2 at, vec2 pixel) {
    const float JOINT = 0.012;
    vec2 to_joint = abs(fract(at) - 0.5), width = max(pixel, JOINT);
    vec2 joint = clamp((width - to_joint) / pixel, 0.0, 1.0) * JOINT / width;
    return 1.0 - 0.75 * max(joint.x, joint.y);
}

vec3 surface(vec3 ray, float pattern) {
    vec3 to_gem = block(GEM, spin).centre - position;
    vec3 sunlight = 4.0 * SUNLIGHT * max(dot(normal, sun), 0.0) * sunshine(position);
    vec3 gem_light = 4.0 * GEM_LIGHT * max(dot(normal, to_gem), 0.0) / pow(length(to_gem), 3.0);
    vec3 skylight = vec3(0.05, 0.06, 0.17) * (1.0 + 0.4 * normal.y + 0.3 * normal.x);
    float gloss = pow(max(dot(normal, normalize(sun - ray)), 0.0), 40.0);
    return pattern * (0.1 * (sunlight + gem_light + skylight) + 0.25 * gloss * sunlight);
}

vec3 gem() {
    // On a face of the cube, the largest coordinate is 1, and the second largest grows towards the edges.
    vec3 a = abs(on_cube);
    float outwards = a.x + a.y + a.z - 1.0 - min(a.x, min(a.y, a.z));
    return GEM_LIGHT * (0.06 + 0.04 * normal.y + 8.0 * smoothstep(0.88, 0.96, outwards));
}

// Glowing checks, which show how well the motion vectors fit.
vec3 moon() {
    vec3 cell = floor(1.49 * on_cube + 0.5);
    return SUNLIGHT * mix(0.05, 0.7, mod(cell.x + cell.y + cell.z, 2.0));
}

void main() {
    motion = previous_clip.xy / previous_clip.z - clip.xy / clip.z;
    vec2 flagstone = position.xz / 1.5;
    float ground_pattern = paving(flagstone, max(fwidth(flagstone) * exp2(mip_bias), 1e-6));
    if (index == SKY) {
        color = vec4(sky(normalize(position)), 1);
        return;
    }
    vec3 ray = normalize(position - eye);
    vec3 light = index == GEM ? gem() : surface(ray, index == GROUND ? ground_pattern : 1.0);
    if (index >= MOONS && index < PLINTH) light += moon();
    float haze = 1.0 - exp(-pow(distance(position, eye) / 150.0, 2.0));
    color = vec4(mix(light, air(ray), haze), 1);
}
