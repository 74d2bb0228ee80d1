// From depth to blur. Blur is the radius of a point's disc, and is negative before the focus.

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

// A thin lens's, as a share of the widest. `focus` is what `dof_focus.comp` found.
float dof_blur(float closeness, vec2 focus) { return clamp((focus.x - closeness) * focus.y, -1.0, 1.0); }

// How much of a pixel's colour comes from the grid, by its blur in cells.
const float DOF_GRID_FROM = 0.5;
float dof_grid_share(float blur) { return clamp(2.0 * (abs(blur) - DOF_GRID_FROM), 0.0, 1.0); }

// The spread grid is three pictures, one above the other: what covers a pixel, what it shows if it
// is blurred times a weight, and how much is covered with that weight.
const int DOF_OVER = 0, DOF_UNDER = 1, DOF_SHARES = 2, DOF_BANDS = 3;
