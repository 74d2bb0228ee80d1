// Decides how much of a pixel's history still holds.
//
// The usual rule clamps the history to the range of this frame's neighbouring samples. That removes ghosts, but
// also anything so thin that some frames miss it, such as a wire or a distant lamp. The two differ in time: a
// particle leaves a pixel once, and a wire vanishes and returns again and again. So each pixel builds up *trust*
// when the samples miss its history repeatedly on the same side, and a trusted pixel is spared the clamp. Trust is
// positive for a history that is brighter than the samples, and negative for one that is darker.

// A surface must have been this much nearer to count as another one. It is nearly two steps of the stored value.
const float DISOCCLUSION_RATIO = 1.08;

// Differences below this share of the brightness are too small to see.
const float INVISIBLE = 0.01;
// The history is missed if it lies outside the samples by this share of their range, and by more than the
// cubic filter's ringing, which is this share of its own range times the blur.
const float LEAST_MISS = 0.1;
const float RINGING = 0.7;
// A miss by less than this share of the brightness is too faint to earn trust, which a later change of lighting
// would abuse.
const float FAINT = 0.08;
// A thin feature explains a miss of up to this many times the history's own contrast. A larger one is a change
// in the scene or its lighting.
const float THIN_MISS = 3.0;

// The second run of misses earns trust, and a feature that has really gone loses it in about eleven frames.
const float TRUST_GAIN = 0.35;
const float TRUSTED = 0.55;
const float TRUST_LOSS_WHILE_MISSED = 5.0 / 127.0;
const float TRUST_LOSS = 1.0 / 127.0;

// A clamp by this share of the samples' range cuts the history's age to one frame.
const float CLAMP_TOLERANCE = 0.3;
// So does a sample that differs from the history by this many times the history's contrast.
const float SURPRISE_TOLERANCE = 7.0;

// Whether the history shows another surface, which has since moved off the pixel. Jitter alone also changes the
// depth at a silhouette, so something must have moved.
bool is_disoccluded(State before, Surface surface) {
    bool could_leave = before.was_moving || before.nearness > surface.previous_nearness + p.parallax_nearness;
    bool was_nearer = before.nearness > DISOCCLUSION_RATIO * max(surface.previous_nearness, LEAST_NEARNESS);
    return could_leave && was_nearer || before.was_moving && surface.is_still;
}

// `trust` is negative if this frame's miss is on the other side from those that earned it.
float next_trust(float trust, bool was_missed, bool is_missed, bool is_thin) {
    if (!is_missed) return max(trust - TRUST_LOSS, 0.0);
    if (!is_thin) return TRUST_GAIN;
    return was_missed ? max(trust - TRUST_LOSS_WHILE_MISSED, 0.0) : min(max(trust, 0.0) + TRUST_GAIN, 1.0);
}

// Returns the colour to keep, and updates the trust and the age.
vec4 rectify(Past past, Neighbourhood now, inout State state) {
    vec4 clamped = clamp(past.color, now.least, now.greatest), cut = past.color - clamped;
    float excess = tone(abs(cut));
    float contrast = tone(now.greatest - now.least), invisible = INVISIBLE * abs(past.brightness) + 1e-20;

    bool is_missed = excess > LEAST_MISS * contrast + RINGING * past.blur * past.contrast + FAINT * abs(past.brightness);
    // Upscaling spreads a feature over more pixels, which lowers the contrast between neighbours.
    bool is_thin = excess < THIN_MISS * (ENLARGES == 1 ? p.zoom.x : 1.0) * past.contrast + invisible;
    float side = (is_missed ? tone(cut) : state.trust) > 0.0 ? 1.0 : -1.0;
    float trust = next_trust(side * state.trust, state.was_missed, is_missed, is_thin);
    state.trust = side * trust;
    state.was_missed = is_missed;
    bool is_spared = trust > TRUSTED && is_thin;

    float surprise = tone(abs(now.color - past.color));
    float fit = min(CLAMP_TOLERANCE * (contrast + invisible) / (excess + 1e-20),
                    SURPRISE_TOLERANCE * (past.contrast + invisible) / (surprise + 1e-20));
    state.age = is_spared ? state.age : min(state.age, fit * fit);
    return is_spared && side * tone(cut) > 0.0 ? past.color : clamped;
}
