/* vkfx
fused = true
images = ["source"]

[data]
scale = "vec2"  # a position in the output lies at `position * scale + offset` in the source
offset = "vec2"
*/
// Enlarges a picture under a cubic B-spline. The source reaches two cells past the output.
//
// Four bilinear taps a pixel would cost more than storing it. So each thread slides down a column:
// two taps filter a source row across, and four such rows serve every pixel until the next.
// Pairs of threads take turns down one column, because storing single lines is half as fast.

const int LANES = 2;
const int ROWS = 32;

layout(local_size_x = 16, local_size_y = LANES, local_size_z = 4) in;

#include "include/spline.glsl"

void main() {
    uvec3 local = gl_LocalInvocationID;
    uint column = (gl_WorkGroupID.x * gl_WorkGroupSize.z + local.z) * gl_WorkGroupSize.x + local.x;
    int first_row = int(gl_WorkGroupID.y) * ROWS;
    int end = min(first_row + ROWS, output_size().y);
    ivec2 index = ivec2(column, first_row + local.y);

    vec2 position = (vec2(index) + 0.5) * p.scale + p.offset;
    SplineTaps across = spline_taps(position.x);
    float y = floor(position.y - 0.5) + 0.5;
    float t = position.y - y;
    vec4 a = sample_spline_row(source, across, y - 1.0);
    vec4 b = sample_spline_row(source, across, y);
    vec4 c = sample_spline_row(source, across, y + 1.0);
    vec4 d = sample_spline_row(source, across, y + 2.0);
    // Each load is asked for a turn before it is needed.
    vec4 left = sample_inside(source, vec2(across.positions[0], y + 3.0));
    vec4 right = sample_inside(source, vec2(across.positions[1], y + 3.0));
    vec4 under = fetch_input(index);

    [[dont_unroll]] for (; index.y < end; index.y += LANES) {
        vec4 next_under = fetch_input(index + ivec2(0, LANES));
        emit(index, mat4(a, b, c, d) * spline_weights(t), finite(under));
        under = next_under;
        [[dont_unroll]] for (t += LANES * p.scale.y; t >= 1.0; t -= 1.0) {
            a = b;
            b = c;
            c = d;
            d = across.weights[0] * left + across.weights[1] * right;
            y += 1.0;
            left = sample_inside(source, vec2(across.positions[0], y + 3.0));
            right = sample_inside(source, vec2(across.positions[1], y + 3.0));
        }
    }
}
