/* vkfx
about = "Temporal antialiasing, which can also upscale: it gathers jittered frames into a smooth one. It needs depth, a camera and motion, and belongs before `bloom` and `tonemap`."
custom = true
fused = true
cache = "vkfx::History"
images = ["source", "depth", "motion", "reactive?", "history", "state"]
outputs = ["next_history", "next_state"]
tile = [16, 16]

[params]
factor = { type = "float", default = 1, range = [1, 3], about = "The output's size over the input's. With `width` or `height`, it only chooses the jitter and the mip bias." }
width = { type = "int", range = [1, 32768], about = "The output's width in pixels, for an input whose size varies. If left out, it keeps the picture's shape." }
height = { type = "int", range = [1, 32768], about = "The output's height, likewise." }

[data]
source_size = "ivec2"
zoom = "vec2"                # the output's size over the input's
texels_per_pixel = "vec2"    # the reciprocal of that
origin = "vec2"              # where the centre of the first output pixel lies among the input's texels
first_texel = "ivec2"        # the texel that holds that point
first_offset = "vec2"        # from that texel's centre to that point
dither = "vec2"              # a new point within half a pixel of 0 in each frame
motion_transform = "vec4"
nearness_from_depth = "vec2"
silhouette_ratio = "float"   # a neighbour that is this much nearer is another surface
reprojection = "mat4"        # from (column, row, nearness, 1) to the same in the previous frame
parallax_nearness = "float"  # the camera's movement shifts surfaces that differ by this against each other
still_speed = "float"        # below which a surface counts as still; negative if that cannot be known
has_reactive = "bool"
half_size = "vec2"           # of the output
last_position = "vec2"       # the last at which the history can be filtered

[variants]
enlarges = "bool"
full_precision = "precision"

[pipelines]
layer = ["taa"]
*/
// Each output pixel is a running mean of the frames so far. In one pass it
//
// 1. follows the motion of the nearest surface back into the history (taa_surface.glsl, taa_history.glsl),
// 2. interpolates this frame's samples at its centre (taa_frame.glsl),
// 3. decides how much of the history still holds (taa_rectify.glsl), and blends the two.
//
// The pass moves 48 bytes a pixel, three times as much as a copy, and its arithmetic takes about as long. The two
// overlap only if many workgroups fit on a core, so the tile is small and shared memory holds little.

layout(local_size_x = TILE_WIDTH, local_size_y = TILE_HEIGHT / 2) in;
const int PIXELS = 2;

#include "taa_curve.glsl"
#include "taa_frame.glsl"
#include "taa_surface.glsl"
#include "taa_history.glsl"
#include "taa_rectify.glsl"

// The most frames that the history counts for.
const float MAX_AGE = 24.0;
// Resampling blurs the history a little on every frame, so a moving surface keeps fewer frames: about five.
const float BLUR_PENALTY = 0.6;
// A thin feature would flicker with so few, and is better soft.
const float THIN_BLUR_PENALTY = 0.1;

vec4 accumulate(ivec2 index, Footprint footprint, Surface surface, Lookup lookup) {
    State state = decode_state(lookup);
    Past past = sample_history(lookup);

    if (is_disoccluded(state, surface)) state.age = state.trust = 0.0;
    state.age *= 1.0 - surface.reactivity;
    Neighbourhood now = neighbourhood(footprint);
    vec4 kept = rectify(past, now, state);
    float penalty = past.blur * (abs(state.trust) > TRUSTED ? THIN_BLUR_PENALTY : BLUR_PENALTY);
    float weight = sample_weight(footprint.offset, state.age / MAX_AGE) * (1.0 + penalty * state.age);
    vec4 result = mix(kept, now.color, weight / (weight + state.age));

    // What made a pixel reactive is now in its history, so the next frame must not keep that either.
    state.age = min(state.age + 1.0, MAX_AGE) * (1.0 - surface.reactivity);
    state.trust *= 1.0 - surface.reactivity;
    state.nearness = surface.nearness;
    state.was_moving = surface.is_moving;
    if (is_inside(index, output_size())) store_history(index, result, state);
    return result;
}

void main() {
    Footprint footprints[PIXELS];
    Geometry geometry[PIXELS];
    Lookup lookups[PIXELS];
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        footprints[i] = footprint_of(in_tile(i));
        geometry[i] = fetch_geometry(footprints[i].texel);
    }
    load_frame();
    // Few pixels will need other motion than their own, so the history is asked for before the barrier.
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        geometry[i] = finite_geometry(geometry[i]);
        lookups[i] = look_up(tile_corner() + in_tile(i), geometry[i].motion);
    }
    barrier();
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        ivec2 index = tile_corner() + in_tile(i);
        [[dont_flatten]] if (is_beside_silhouette(footprints[i], geometry[i])) {
            geometry[i] = nearest_geometry(footprints[i], geometry[i]);
            lookups[i] = look_up(index, geometry[i].motion);
        }
        Surface surface = surface_of(footprints[i].texel, geometry[i]);
        emit(index, expand(accumulate(index, footprints[i], surface, lookups[i])));
    }
}
