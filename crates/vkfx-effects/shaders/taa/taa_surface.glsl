// Which surface a pixel follows into the history, and how that surface moves.

#include "include/motion.glsl"
#include "include/neighbours.glsl"

// In texels a frame, apart from the camera's motion. The gap between the two keeps a slow object from
// seeming to start and stop.
const float MOVING_SPEED = 0.3;
const float STILL_SPEED = 0.1;

struct Surface {
    vec2 motion;  // in output pixels
    float nearness;
    float previous_nearness;  // if only the camera has moved
    float own_speed_squared;
};

bool is_moving(Surface surface) { return surface.own_speed_squared > MOVING_SPEED * MOVING_SPEED; }

bool is_still(Surface surface) { return p.has_previous_camera && surface.own_speed_squared < STILL_SPEED * STILL_SPEED; }

// A texel's motion and depth, as they are stored.
vec3 fetch_geometry(ivec2 texel) { return vec3(fetch(motion, in_frame(texel)).xy, fetch(depth, in_frame(texel)).x); }

// The antialiased rim of a silhouette moves with the nearer surface, so a pixel beside one follows that. Few
// pixels are, so `geometry` is the footprint's own, fetched ahead.
Surface nearest_surface(Footprint footprint, vec3 geometry) {
    ivec4 places = footprint.place + ivec4(-1, 1, -STRIDE, STRIDE);
    vec4 sides = vec4(nearnesses[places.x], nearnesses[places.y], nearnesses[places.z], nearnesses[places.w]);
    float nearest = greatest_of(sides), nearness = nearness_of(geometry.z);
    vec2 motion = geometry.xy * p.motion_transform.xy + p.motion_transform.zw;
    bool is_beside = nearest > p.silhouette_ratio * nearness;
    [[dont_flatten]] if (is_beside || !surely_within(vec4(motion, geometry.z, 0.0), MAX_HALF)) {
        ivec2 side = nearest == sides.x ? ivec2(-1, 0) : nearest == sides.y ? ivec2(1, 0) : ivec2(0, nearest == sides.z ? -1 : 1);
        geometry = fetch_geometry(footprint.texel + (is_beside ? side : ivec2(0)));
        motion = motion_in_pixels(geometry.xy, p.motion_transform);
        nearness = nearness_of(finite(vec4(geometry.z)).x);
    }
    vec4 before = p.reprojection * vec4(footprint.texel, nearness, 1.0);
    before.xyz /= before.w;
    vec2 own = motion - (before.xy - vec2(footprint.texel));
    return Surface(ENLARGES == 1 ? motion * p.zoom : motion, nearness, before.z, dot(own, own));
}
