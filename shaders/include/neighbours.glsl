// Four pixels at once, as the columns of a matrix. One test clears them all of NaN and infinity,
// so no branch comes between their loads.

mat4 fetch_four(sampler2D image, ivec4 x, ivec4 y) {
    mat4 four;
    [[unroll]] for (int i = 0; i < 4; i++) four[i] = fetch(image, ivec2(x[i], y[i]));
    [[dont_flatten]] if (!surely_within(four[0] + four[1] + four[2] + four[3], MAX_FLOAT)) {
        [[unroll]] for (int i = 0; i < 4; i++) four[i] = finite(four[i]);
    }
    return four;
}

// The columns to the left and right of a pixel, then the rows above and below, within the output.
ivec4 lines_around(ivec2 index) {
    return ivec4(max(index - 1, 0), min(index + 1, output_size() - 1)).xzyw;
}

// Left, right, above and below.
mat4 fetch_sides(sampler2D image, ivec2 index) {
    ivec4 around = lines_around(index);
    return fetch_four(image, ivec4(around.xy, index.xx), ivec4(index.yy, around.zw));
}

// Top left, top right, bottom left and bottom right.
mat4 fetch_corners(sampler2D image, ivec2 index) {
    ivec4 around = lines_around(index);
    return fetch_four(image, around.xyxy, around.zzww);
}

float least_of(vec4 four) { return min(min(four.x, four.y), min(four.z, four.w)); }

float greatest_of(vec4 four) { return max(max(four.x, four.y), max(four.z, four.w)); }

float sum_of(vec4 four) { return four.x + four.y + four.z + four.w; }
