// The water, the sky and the haze around a scene. A user's scene may replace the water and the sky.

#include "noise.glsl"
#include "types.glsl"

mat2 turn(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

// A point that goes round the unit circle `turns` times in each loop of the animation.
vec2 drift(float turns) { return vec2(cos(TAU * turns * p.phase), sin(TAU * turns * p.phase)); }

// Water. `width` is the pixel's footprint on the surface, and finer detail must fade out.

const float WATER_SMEAR = 0.04;

#ifndef HAS_SCENE_GROUND
Material ground_material(vec2 at, float width) {
    vec2 current = 0.9 * drift(2.0);
    vec2 slope = 0.006 * resolved(0.6 * width) * sloped_noise(at * vec2(0.35, 0.9) + current).yz;
    slope += 0.008 * resolved(2.0 * width) * sloped_noise(at * vec2(1.1, 3.1) - current.yx).yz;
    float radius = max(length(at), 1e-3);
    float rings = sin(5.0 * radius - TAU * 10.0 * p.phase) * exp(-0.25 * radius);
    slope += 0.03 * resolved(1.6 * width) * rings * at / radius;
    return Material(vec3(0.005, 0.04, 0.06), vec3(0.0), normalize(vec3(slope.x, 1.0, slope.y)), 1.0);
}
#endif

// Light and air

const vec3 SUNLIGHT = vec3(4.0, 1.5, 0.35);

#ifndef HAS_SCENE_SKY
const float SUN_RADIUS = 0.012;
const vec3 MOON = normalize(vec3(-0.47, 0.34, -1.0));

vec3 skylight(vec3 normal) {
    float sunwards = pow(max(0.5 + 0.5 * dot(normal, p.sun), 1e-6), 6.0);
    vec3 above = mix(vec3(0.008, 0.022, 0.04), vec3(0.025, 0.075, 0.15), 0.5 + 0.5 * normal.y);
    return above + vec3(0.8, 0.26, 0.06) * sunwards;
}

// The sky without clouds, sun or moon. Distant objects fade to this colour too.
vec3 clear_sky(vec3 direction) {
    float height = max(direction.y, 0.0), from_sun = distance(direction, p.sun);
    float sunwards = exp(-2.2 * from_sun * from_sun);
    vec3 color = mix(vec3(0.0, 0.003, 0.016), vec3(0.002, mix(0.1, 0.06, sunwards), 0.17), exp(-5.0 * height));
    vec3 belt = mix(vec3(0.07, 0.035, 0.1), vec3(0.26, 0.04, 0.025), sunwards);
    color = mix(color, belt, exp(-height * height * mix(70.0, 36.0, sunwards)));
    color += vec3(0.24, 0.075, 0.0) * sunwards * exp(-16.0 * height);
    color += vec3(0.04, 0.0, 0.005) * exp(-7.0 * from_sun * from_sun);
    return color + vec3(0.3, 0.15, 0.01) * exp(-9.5 * from_sun);
}

// A thin, high layer, lit from beneath. Alpha is its cover.
vec4 clouds(Ray ray) {
    float height = max(ray.direction.y, 0.0) + 0.1;
    vec2 at = ray.direction.xz / height * turn(0.2) * vec2(0.7, 1.5) + vec2(31.0, 9.0);
    at += 0.08 * drift(1.0);
    float width = 0.7 * (ray.spread + 0.05 * ray.smear) / (height * height);
    at += 0.35 * value_noise(1.7 * at);
    float coarse = fractal_noise(at, width, 3);
    float fine = fractal_noise(8.3 * at.yx, 8.3 * width, 4);
    float density = coarse + 0.2 * fine;
    float facing = density - fractal_noise(at + 0.18 * p.sun.xz, width, 3);
    float cover = smoothstep(0.02, 0.4, density) * smoothstep(0.13, 0.24, height);

    float from_sun = distance(ray.direction, p.sun), sunwards = exp(-5.0 * from_sun * from_sun);
    vec3 lit = mix(vec3(0.1, 0.022, 0.045), vec3(0.48, 0.11, 0.02), sunwards);
    vec3 shaded = mix(vec3(0.004, 0.01, 0.03), vec3(0.06, 0.018, 0.035), sunwards);
    float light = smoothstep(-0.15, 0.35, facing);
    return vec4(mix(shaded, lit, light * light), 0.92 * cover);
}

float disc(vec3 from_centre, float radius, float blur) {
    return 1.0 - smoothstep(radius - blur, radius + blur, length(from_centre));
}

// The sun and its aureole, which ripples draw out into a path.
vec3 sunshine(Ray ray) {
    float squeeze = SUN_RADIUS / (SUN_RADIUS + ray.smear);
    vec3 offset = (ray.direction - p.sun) * vec3(1.0, squeeze, 1.0);
    float body = disc(offset, SUN_RADIUS, 0.001 + ray.spread + 0.2 * ray.smear);
    float from_sun = length(offset);
    // Clouds beyond the horizon cut the aureole into beams.
    vec2 around = vec2(offset.x + offset.z, offset.y) / max(from_sun, 1e-6);
    float beams = smoothstep(-0.1, 0.4, fractal_noise(4.5 * around + 0.4 * drift(1.0) + 20.0, 0.0, 2));
    beams = mix(0.4, beams, squeeze * smoothstep(SUN_RADIUS, 2.5 * SUN_RADIUS, from_sun));
    vec3 aureole = vec3(5.6, 3.3, 0.8) * (0.1 + beams) * exp(-24.0 * from_sun);
    return sqrt(squeeze) * (vec3(5.0, 3.2, 1.2) * body + aureole);
}

// A crescent, whose back is turned to the sun.
vec3 moonshine(Ray ray) {
    const float radius = 0.019;
    vec3 offset = ray.direction - MOON;
    vec3 to_sun = normalize(p.sun - MOON * dot(p.sun, MOON) + 1e-6);
    float blur = ray.spread + 0.5 * ray.smear;
    float lit = 1.0 - disc(offset + 0.3 * radius * to_sun, 1.03 * radius, blur + 0.001);
    return disc(offset, radius, blur) * mix(vec3(0.002, 0.004, 0.006), vec3(0.42, 0.4, 0.34), lit);
}

// At most one star in each cell of a grid overhead. Each keeps its energy at any resolution.
float starlight(Ray ray) {
    const float cells = 70.0;
    vec2 at = cells * ray.direction.xz / (1.0 + abs(ray.direction.y));
    ivec2 cell = ivec2(floor(at));
    float chance = lattice_value(cell), size = max(0.5 * cells * (ray.spread + ray.smear), 0.025);
    vec2 offset = (fract(at) - 0.2 - 0.6 * fract(chance * vec2(97.0, 7919.0))) / size;
    float brightness = pow(max(chance, 1e-3), 14.0) * smoothstep(0.15, 0.5, ray.direction.y);
    return brightness * resolved(4.0 * size) * exp(-dot(offset, offset)) * 4e-4 / (size * size);
}

// Ranges of hills, each darker than the one behind.
vec3 behind_hills(vec3 color, vec3 air, Ray ray) {
    vec2 bearing = ray.direction.xz;
    float valley = mix(0.2, 1.0, smoothstep(0.05, 0.6, distance(bearing, p.sun.xz)));
    float blur = ray.spread + 0.1 * ray.smear;
    [[dont_unroll]] for (int i = 0; i < 3; i++) {
        float range = float(i), scale = 5.0 + range;
        float ridge = 0.55 + 0.8 * fractal_noise(scale * bearing + 11.0 * range, scale * blur, 6);
        ridge *= valley * (0.1 - 0.032 * range);
        float darkness = (0.5 + 0.17 * range) * smoothstep(-0.04, 0.04, ray.direction.y + 0.012 * range);
        vec3 rock = mix(air, vec3(0.008, 0.014, 0.045), darkness);
        color = mix(color, rock, smoothstep(-blur, blur, ridge - ray.direction.y));
    }
    return color;
}

vec3 sky(Ray ray) {
    vec3 air = clear_sky(ray.direction);
    vec4 cloud = clouds(ray);
    vec3 color = mix(air + moonshine(ray) + starlight(ray), cloud.rgb, cloud.a);
    if (ray.direction.y < 0.14) color = behind_hills(color, air, ray);
    return color + sunshine(ray);
}

// What the air adds over the first `t` of a ray. Alpha is how much it hides.
vec4 haze(Ray ray, float t) {
    // Mist lies low, so its depth goes by the height at which the ray ends.
    float mist = exp(-0.5 * max(point_on(ray, t).y, 0.0));
    float hidden = 1.0 - exp(-t * t / (t + 90.0) * (0.002 + 0.005 * mist));
    return hidden * vec4(0.6 * clear_sky(ray.direction), 1.0);
}
#endif
