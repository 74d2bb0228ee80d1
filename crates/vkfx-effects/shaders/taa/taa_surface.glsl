// Which surface a pixel follows into the history, and how that surface moves.

#include "include/neighbours.glsl"

// In texels a frame, apart from the camera's motion. It is well above `p.still_speed`, so that a slow object does
// not seem to start and stop.
const float MOVING_SPEED = 0.3;
// The rim of a silhouette that slides over its background drags the old background along, so it keeps fewer frames.
const float RIM_REACTIVITY = 0.3;

// What the renderer says of one texel, beside its colour.
struct Geometry {
    vec2 motion;  // in texels
    float depth;
    float reactivity;
};

// Any of the values may be NaN or infinite.
Geometry fetch_geometry(ivec2 texel) {
    texel = in_frame(texel);
    vec2 stored = fetch(motion, texel).xy;
    float reactivity = p.has_reactive ? fetch(reactive, texel).x : 0.0;
    return Geometry(stored * p.motion_transform.xy + p.motion_transform.zw, fetch(depth, texel).x, reactivity);
}

Geometry finite_geometry(Geometry geometry) {
    vec4 values = vec4(geometry.motion, geometry.depth, geometry.reactivity);
    [[dont_flatten]] if (!surely_within(values, MAX_HALF)) values = clamp(finite(values), -MAX_HALF, MAX_HALF);
    return Geometry(values.xy, values.z, values.w);
}

// Left, right, above and below.
vec4 nearnesses_beside(Footprint footprint) {
    ivec2 at = footprint.local;
    return vec4(nearness_at(at - ivec2(1, 0)), nearness_at(at + ivec2(1, 0)), nearness_at(at - ivec2(0, 1)), nearness_at(at + ivec2(0, 1)));
}

bool is_beside_silhouette(Footprint footprint, Geometry own) {
    return greatest_of(nearnesses_beside(footprint)) > p.silhouette_ratio * nearness_of(own.depth);
}

// The antialiased rim of a silhouette moves with the nearer surface, so a pixel beside one follows that.
Geometry nearest_geometry(Footprint footprint, Geometry own) {
    vec4 sides = nearnesses_beside(footprint);
    bvec4 is_nearest = equal(sides, vec4(greatest_of(sides)));
    ivec2 side = is_nearest.x ? ivec2(-1, 0) : is_nearest.y ? ivec2(1, 0) : ivec2(0, is_nearest.z ? -1 : 1);
    Geometry nearest = finite_geometry(fetch_geometry(footprint.texel + side));
    float sliding = clamp(distance(nearest.motion, own.motion) - MOVING_SPEED, 0.0, 1.0);
    return Geometry(nearest.motion, nearest.depth, max(own.reactivity, RIM_REACTIVITY * sliding));
}

struct Surface {
    float nearness;
    float previous_nearness;  // if only the camera has moved
    bool is_moving;
    bool is_still;
    float reactivity;
};

Surface surface_of(ivec2 texel, Geometry geometry) {
    float nearness = nearness_of(geometry.depth);
    vec4 before = p.reprojection * vec4(texel, nearness, 1.0);
    before.xyz /= before.w;
    vec2 own = abs(geometry.motion - (before.xy - vec2(texel)));
    float speed = max(own.x, own.y);
    return Surface(nearness, before.z, speed > MOVING_SPEED, speed < p.still_speed, clamp(geometry.reactivity, 0.0, 1.0));
}
