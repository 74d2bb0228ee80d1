// Rebuilds the line that an aliased edge was sampled from, and finds the areas that it cuts from two pixels.
//
// The comments speak of a horizontal edge. It belongs to a *run* of such edges, which is one stair step. Where
// the run ends and the edge goes on in the next row, the line passes half a pixel above or below it:
//
//     . . . . . . . . # # # #
//     . . . . R R R R # # # #     The edges above R are a run. It steps down at its left end,
//     # # # # # # # # # # # #     and up at its right.
//
// Where the edge goes on in neither row, as at a corner, that end has a height of 0, and stays sharp.

// How far a search goes each way, in pixels.
const float REACH = 32.0, DIAGONAL_REACH = 16.0;
// A run goes on while its step is this high. It is under a half, so that a run survives a change of background.
const float LEAST_STEP = 0.3;
// An end's height fades in as the step in the next row rises between these, so that it does not flicker.
const float FAINT_STEP = 0.1, CLEAR_STEP = 0.6;
// Stairs whose runs are at most this long are searched diagonally too. A longer diagonal run replaces them.
const float SHORT_RUN = 2.0;

// For the end behind an edge and the end ahead of it:
struct Run {
    vec2 distances;  // from the middle of the edge
    vec2 heights;    // of the line there, towards `across`: from -0.5 to 0.5
};

struct Line {
    float height;  // at the middle of the edge
    float slope;
};

// The levels of four pixels, given by their centres. Testing the levels for NaN is cheaper than testing the
// colours, and a rolled loop for that rare case needs no more registers.
vec4 levels_at(vec4 x, vec4 y, vec4 gauge) {
    vec2 last = vec2(output_size()) - 0.5;
    vec4 levels;
    [[unroll]] for (int i = 0; i < 4; i++) levels[i] = dot(gauge, sample_inside(source, min(vec2(x[i], y[i]), last)));
    [[dont_flatten]] if (!surely_within(levels, MAX_FLOAT)) {
        [[dont_unroll]] for (int i = 0; i < kept_a_loop(4); i++, x = x.yzwx, y = y.yzwx) {
            levels = vec4(levels.yzw, dot(gauge, finite(fetch_clamped(ivec2(x.x, y.x)))));
        }
    }
    return levels;
}

// The line's height at the end of a run. `beyond` is the centre of the first pixel that is not in the run.
float end_height(vec2 beyond, vec2 across, vec4 gauge) {
    vec4 x = beyond.x + vec4(PROFILE) * across.x, y = beyond.y + vec4(PROFILE) * across.y;
    vec3 steps = steps_of(levels_at(x, y, gauge));
    // An aliased edge moves to the next row all at once. What stays in this row speaks against that.
    vec2 moved = clamp((steps.xz - max(steps.y, 0.0) - FAINT_STEP) / (CLEAR_STEP - FAINT_STEP), 0.0, 1.0);
    return 0.5 * (moved.y - moved.x);
}

// Follows an edge both ways at once. With a `shear` of 1 or -1 it follows a diagonal, moving that far across
// with every pixel along. The probes double their distance until one misses, and then bisect, so that a run
// of any length takes at most ten rounds.
Run find_run(Edge edge, vec4 gauge, float shear, float reach) {
    vec2 centre = vec2(edge.pixel) + 0.5, across = vec2(edge.across), along = across.yx + shear * across;
    vec2 to_borders = vec2(dot(centre, across.yx), dot(vec2(output_size()) - centre, across.yx));
    // Each way, the furthest pixel that is known to be in the run, and the nearest that is known not to be.
    vec2 inside = vec2(0.0), outside = min(to_borders + 0.5, reach + 1.0);
    while (any(greaterThan(outside - inside, vec2(1.0)))) {
        vec2 probe = min(max(2.0 * inside, 1.0), floor(0.5 * (inside + outside)));
        vec4 way = vec4(-probe.xx, probe.yy), side = vec4(-1.0, 0.0, -1.0, 0.0);
        vec4 x = centre.x + way * along.x + side * across.x, y = centre.y + way * along.y + side * across.y;
        vec4 levels = levels_at(x, y, gauge);
        bvec2 goes_on = greaterThan(levels.yw - levels.xz, vec2(LEAST_STEP));
        inside = mix(inside, probe, goes_on);
        outside = mix(probe, outside, goes_on);
    }

    float behind = end_height(centre - outside.x * along, across, gauge);
    float ahead = end_height(centre + outside.y * along, across, gauge);
    return Run(inside + 0.5, vec2(behind, ahead));
}

float length_of(Run run) { return run.distances.x + run.distances.y; }

// A run that steps both ways (a Z) is part of a straight line. One that steps the same way twice (a U) is the
// crest of a curve, and one that steps once (an L) has an unknown slope. Those two get a parabola, which
// levels out at the middle of a U, and at the far end of an L.
Line line_of(Run run) {
    float shape = run.heights.x * run.heights.y;
    vec2 fall = max(1.0 - (shape == 0.0 ? 1.0 : 2.0) * run.distances / length_of(run), 0.0);
    if (shape >= 0.0) fall *= fall;
    return Line(dot(run.heights, fall), (run.heights.y - run.heights.x) / length_of(run));
}

// The areas between the line and the edge, in the pixel after the edge and in the one before it. Each is a
// trapezium, or a triangle where the line crosses the edge.
vec2 areas_of(Line line) {
    float rise = max(abs(line.slope), 1e-4);
    vec2 middle = vec2(line.height, -line.height), peak = max(middle + 0.5 * rise, 0.0);
    return mix(peak * peak / (2.0 * rise), middle, greaterThan(peak, vec2(rise)));
}

// The share of the other pixel's colour that the pixel after the edge takes, and that the one before it takes.
vec2 blending_weights(Edge edge) {
    mat4 profile = profile_of(edge);
    vec4 gauge = gauge_of(profile);
    float hardness = max(hardness_of(profile), 0.0);
    Run run = find_run(edge, gauge, 0.0, REACH);
    Line line = line_of(run);

    // Near 45 degrees the runs are too short to tell the line's place. But a shear makes such a line nearly
    // level, with long runs again. Both ends must step clearly: a full Z has a product of -1/4.
    if (run.heights.x * run.heights.y < -0.125 && length_of(run) <= SHORT_RUN) {
        float shear = sign(run.heights.y);
        run = find_run(edge, gauge, shear, DIAGONAL_REACH);
        if (length_of(run) > SHORT_RUN && run.heights.x * run.heights.y <= 0.0) {
            line = line_of(run);
            line.slope += shear;
        }
    }
    return hardness * areas_of(line);
}
