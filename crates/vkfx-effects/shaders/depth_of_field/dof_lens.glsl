// Converts depth to blur. "Blur" is the signed radius of the circle of confusion, negative in front of the
// focus.

const float DOF_TINY = 1e-12;

// One over the distance ahead of the camera, and so 0 at infinity. It is the ratio of two planes in
// (column, row, nearness), for any projection.
float dof_closeness(vec2 index, float depth, vec4 planes[2], float far_depth) {
    vec4 point = vec4(index, abs(clamp(depth, 0.0, 1.0) - far_depth), 1.0);
    return max(dot(planes[0], point), 0.0) / max(dot(planes[1], point), DOF_TINY);
}

float dof_closeness(sampler2D depth, ivec2 index, vec4 planes[2], float far_depth) {
    return dof_closeness(vec2(index), fetch_depth(depth, index), planes, far_depth);
}

// The blur of a thin lens, as a fraction of the widest blur. `focus` is the texel from `dof_focus.comp`.
float dof_blur(float closeness, vec2 focus) { return clamp((focus.x - closeness) * focus.y, -1.0, 1.0); }

// How much of a pixel's colour comes from the grid, by its blur in cells.
const float DOF_GRID_FROM = 0.5;
float dof_grid_share(float blur) { return clamp(2.0 * (abs(blur) - DOF_GRID_FROM), 0.0, 1.0); }

// `dof_spread.comp` writes three bands, stacked vertically in one image:
// - DOF_OVER: the premultiplied colour of the blurred foreground that covers a pixel.
// - DOF_UNDER: the pixel's own blurred colour, multiplied by a weight.
// - DOF_SHARES: the foreground's coverage in x, and that weight in y.
const int DOF_OVER = 0, DOF_UNDER = 1, DOF_SHARES = 2, DOF_BANDS = DOF_SPREAD_BANDS;
