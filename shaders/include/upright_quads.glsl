// A texture unit serves four neighbouring threads at once, if their texels lie close together. So
// where a row of threads would skip texels, each four stand in a column instead, which is up to three
// times as fast. Include this after the group's size, whose height is a multiple of four.
ivec2 upright_quad_position() {
    uint quad = gl_LocalInvocationIndex / 4, width = gl_WorkGroupSize.x;
    return ivec2(quad % width, quad / width * 4 + gl_LocalInvocationIndex % 4);
}
