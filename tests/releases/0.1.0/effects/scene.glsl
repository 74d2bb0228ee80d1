// A scene for ray-march. Up is +y, and water lies at y = 0. The camera looks at (0, 2.8, 0) from 27
// away. `p.phase` runs from 0 to 1 over the loop, and `p.sun` is the direction towards the sun.

float ball(vec3 at) { return distance(at, vec3(0.0, 4.5 + 0.5 * sin(TAU * 4.0 * p.phase), 0.0)) - 1.8; }

float hoop(vec3 at) { return length(vec2(length(at.xy - vec2(0.0, 4.5)) - 5.0, at.z)) - 0.6; }

// To the nearest surface. It may fall short of the true distance, but not exceed it.
float scene_distance(vec3 at) { return min(ball(at), hoop(at)); }

// The albedo, the light that it gives off, the normal for shading, and how much it mirrors.
Material scene_material(vec3 at, vec3 normal) {
    if (ball(at) < hoop(at)) return Material(vec3(0.05), vec3(0.0, 0.5, 0.8) * (1.0 - abs(normal.z)), normal, 1.0);
    return Material(vec3(0.6, 0.45, 0.35), vec3(0.0), normal, 0.0);
}
