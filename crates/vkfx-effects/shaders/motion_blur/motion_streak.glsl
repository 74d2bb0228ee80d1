// A pixel's *streak* is the way that its surface travels while the shutter is open, in pixels.

#include "include/motion.glsl"

const float MAX_STREAK_LENGTH = float(MOTION_TILES_MAX_STREAK);

float length_squared(vec2 v) { return dot(v, v); }

// `p.transform` has the shutter folded in. The result may be too long, or not finite.
vec2 raw_streak(vec2 stored) { return stored * p.transform.xy + p.transform.zw; }

bool is_within_limit(float length_squared) {
    return floatBitsToUint(length_squared) <= floatBitsToUint(MAX_STREAK_LENGTH * MAX_STREAK_LENGTH);
}

// Shortens a streak that would reach further than a workgroup looks for tiles.
vec2 streak_of(vec2 stored) {
    vec2 streak = raw_streak(stored);
    [[dont_flatten]] if (!is_within_limit(length_squared(streak))) {
        streak = motion_in_pixels(stored, p.transform);
        streak *= MAX_STREAK_LENGTH / max(length(streak), MAX_STREAK_LENGTH);
    }
    return streak;
}
