// The cells of the sheared grid that `directional_blur.rs` describes, for `line_sums.comp` and `line_means.comp`.

#include "line_taps.glsl"

// The row at which a line crosses a cell's column, less its row in column 0.
int descent_at(int cell) { return int(floor(p.slope * float(cell << p.cell_log2))); }

// The first line, and the one after the last, whose mean some pixel needs at a cell from `first` to `last`.
ivec2 needed_lines(int first, int last) {
    first = max(first, 0);
    last = min(last, p.cells - 1);
    ivec2 descents = ivec2(descent_at(first), descent_at(last));
    ivec2 lines = ivec2(-max(descents.x, descents.y), p.period - min(descents.x, descents.y)) - p.margin;
    return first <= last ? lines : ivec2(0);
}

// Each pixel is shared linearly between the two nearest cells, so that a highlight's streak moves smoothly. This one
// lies `within` columns after the cell whose sum is `own`.
void share_out(vec4 color, float coverage, int within, inout vec4 own, inout vec4 next) {
    float per_pixel = 1.0 / float(1 << p.cell_log2);
    float weight = coverage * per_pixel, onward = weight * per_pixel * float(within);
    own += (weight - onward) * color;
    next += onward * color;
}

// The lines for which some window includes the pixels between this cell and the next.
ivec2 summed_lines(int cell) { return needed_lines(cell - p.reach, cell + p.reach + 1); }

// Where a cell's own sum is stored, for the line at this place among its `summed_lines`. The next cell's share is to its
// right. Those lines can outnumber the rows of the largest image, so a row holds several.
ivec2 texel_of_sum(int cell, int place) {
    uint line = uint(place), fold = uint(FOLD);
    return ivec2(2 * ((cell + p.reach + 1) * FOLD + int(line % fold)), line / fold);
}
