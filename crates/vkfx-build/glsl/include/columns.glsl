// A thread's position in its workgroup, with consecutive threads running down columns of this height
// instead of along rows. Include this file after declaring the workgroup's size, whose height must be a
// multiple of `height`.
//
// A texture unit serves four neighbouring threads at once, if their texels lie close together. Columns
// are a little faster for most work, and up to three times where a row would skip texels.
ivec2 place_in_columns(uint height) {
    uint column = gl_LocalInvocationIndex / height, width = gl_WorkGroupSize.x;
    return ivec2(column % width, column / width * height + gl_LocalInvocationIndex % height);
}

// A thread's position in the dispatch, with columns as high as the workgroup.
ivec2 index_by_columns() {
    return ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) + place_in_columns(gl_WorkGroupSize.y);
}

// One pixel of the rim, one pixel wide, round a tile of this size. Each `thread` below 2 * (x + y + 2) gets
// another.
ivec2 rim_of_tile(int thread, ivec2 tile) {
    int down = thread - 2 * (tile.x + 2);
    return down < 0 ? ivec2(thread >> 1, (thread & 1) * (tile.y + 1)) - 1 : ivec2((down & 1) * (tile.x + 1) - 1, down >> 1);
}
