// A thread's place in its group, if threads run down columns of this height and not along rows. Include
// this after the group's size, whose height is a multiple of that.
//
// A texture unit serves four neighbouring threads at once, if their texels lie close together. Columns
// are a little faster for most work, and up to three times where a row would skip texels.
ivec2 place_in_columns(uint height) {
    uint column = gl_LocalInvocationIndex / height, width = gl_WorkGroupSize.x;
    return ivec2(column % width, column / width * height + gl_LocalInvocationIndex % height);
}

// Its place in the dispatch, with columns as high as the group.
ivec2 index_by_columns() {
    return ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) + place_in_columns(gl_WorkGroupSize.y);
}
