// Applies `finite` to four colours, with a single test in the common case. `also` is included in the test,
// so that its load is issued before the branch and overlaps with the loads of the colours.
void make_finite(inout mat4 colors, float also) {
    vec4 sum = colors[0] + colors[1] + colors[2] + colors[3];
    [[dont_flatten]] if (!surely_within(vec4(sum.rgb, sum.a + also), MAX_FLOAT)) {
        [[unroll]] for (int i = 0; i < 4; i++) colors[i] = finite(colors[i]);
    }
}
