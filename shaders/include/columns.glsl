// A thread's place in its group, if threads run down the columns and not along the rows. Include this
// after the group's size.
//
// A texture unit serves four neighbouring threads at once, if their texels lie close together. Columns
// are a little faster for most work, and up to three times where a row would skip texels.
ivec2 place_by_columns() {
    return ivec2(gl_LocalInvocationIndex / gl_WorkGroupSize.y, gl_LocalInvocationIndex % gl_WorkGroupSize.y);
}

// The same, within the dispatch.
ivec2 index_by_columns() { return ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) + place_by_columns(); }
