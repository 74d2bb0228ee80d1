/* vkfx
images = ["source", "depth?"]
outputs = ["means"]
constants = ["has_depth"]

[data]
source_size = "vec2"
threshold = "float"
far_depth = "float"
origin = "vec2"   # the light
reach = "float"   # scales the grid about the light; if negative, to its far side
lines = "vec4"
cells = "int"
nodes = "vec4"
*/
// Averages the picture's emission over each cell of the grid. This is the one pass that reads it.
//
// A thread takes one cell, and visits every pixel column that the cell crosses (or row, if it is
// steep). So no thin occluder slips between taps, and each tap needs two texels rather than four.

layout(local_size_x = 32, local_size_y = 4) in;

#include "rays_emission.glsl"
#include "rays_grid.glsl"

// Only the lead-in of a distant light has longer cells, and there taps skip columns.
const float MAX_TAPS = 128.0;

// A cell, with x along the axis on which it crosses most pixels.
struct Segment {
    bool steep;  // whether that axis is the picture's y
    vec2 size;   // of the picture
    float start;
    float end;
    float y_at_0;
    float slope;
};

Segment segment_between(vec2 a, vec2 b) {
    vec2 crossed = abs(clamp(b, vec2(0.0), p.source_size) - clamp(a, vec2(0.0), p.source_size));
    bool steep = crossed.y > crossed.x;
    vec2 centre = 0.5 * (steep ? a.yx + b.yx : a + b);
    vec2 span = steep ? b.yx - a.yx : b - a;
    // Widened to one pixel, a short cell shares itself between two columns as a bilinear tap would.
    float width = max(abs(span.x), 1.0);
    float slope = (span.x < 0.0 ? -span.y : span.y) / width;
    vec2 size = steep ? p.source_size.yx : p.source_size;
    float start = centre.x - 0.5 * width;
    return Segment(steep, size, start, start + width, centre.y - slope * centre.x, slope);
}

vec3 emission_at(ivec2 index) {
    return emission(source, depth, index, p.threshold, HAS_DEPTH != 0, p.far_depth);
}

vec3 tap_texels(Segment segment, float column, float y) {
    float row = clamp(y, 0.5, segment.size.y - 0.5) - 0.5;
    ivec2 above = ivec2(column, row);
    ivec2 below = ivec2(above.x, min(above.y + 1, int(segment.size.y) - 1));
    return mix(emission_at(segment.steep ? above.yx : above),
               emission_at(segment.steep ? below.yx : below), row - float(above.y));
}

// Unlike `max`, this floor at 0 lets NaN and infinity through for the caller to notice.
vec3 tap_filter(Segment segment, float column, float y) {
    vec2 position = vec2(column + 0.5, y);
    vec3 color = sample_clamped(source, segment.steep ? position.yx : position, p.source_size).rgb;
    return 0.5 * (color + abs(color));
}

// The first and last columns also take whatever lies outside the picture, which clamps it.
vec3 mean_over(Segment segment, bool by_filter) {
    float column = floor(clamp(segment.start, 0.0, segment.size.x - 1.0));
    float columns = min(segment.end, segment.size.x) - column;
    float stride = max(columns / MAX_TAPS, 1.0);
    float from = segment.start;
    vec3 sum = vec3(0.0);
    for (int left = int(clamp(ceil(columns), 1.0, MAX_TAPS)); left > 0; left--) {
        float to = left > 1 ? column + stride : segment.end;
        float y = segment.y_at_0 + 0.5 * segment.slope * (from + to);
        float at = floor(column);
        sum += (to - from) * (by_filter ? tap_filter(segment, at, y) : tap_texels(segment, at, y));
        from = column = to;
    }
    return sum / (segment.end - segment.start);
}

void main() {
    // The long outer cells go first, so that the dispatch does not end on a few slow groups.
    int edge = int(gl_WorkGroupID.y % 4u);
    int cell = p.cells - 1 - int(gl_WorkGroupID.y / 4u * gl_WorkGroupSize.y + gl_LocalInvocationID.y);
    int line = int(gl_GlobalInvocationID.x);
    if (float(line) >= p.lines[edge]) return;

    vec2 exit = vec2(edge & 1, float(line) / (p.lines[edge] - 1.0));
    vec2 ray = ((edge < 2 ? exit : exit.yx) - p.origin) * (p.reach * p.source_size);
    vec2 light = p.origin * p.source_size;
    Nodes nodes = unpack_nodes(p.nodes);
    float inner = root_of_node(nodes, cell), outer = root_of_node(nodes, cell + 1);
    Segment segment = segment_between(light + inner * inner * ray, light + outer * outer * ray);

    // Where every pixel emits its own colour, the texture unit can do the filtering.
    bool by_filter = HAS_DEPTH == 0 && p.threshold == 0.0;
    vec4 mean = vec4(0.0);
    if (by_filter) mean.rgb = mean_over(segment, true);
    if (!by_filter || !surely_within(mean, MAX_FLOAT)) mean.rgb = mean_over(segment, false);
    imageStore(means, ivec2(line, edge * p.cells + cell), storable(mean));
}
