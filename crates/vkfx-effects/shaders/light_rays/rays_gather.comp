/* vkfx
images = ["source", "depth?"]
outputs = ["means"]
tile = ["CELLS", "LINES"]

[data]
source_size = "vec2"
threshold = "float"
far_depth = "float"
origin = "vec2"   # the light
reach = "float"   # scales the grid about the light; if negative, to its far side
lines = "vec4"
cells = "int"
nodes = "vec4"

[sizes]
lines = 32
cells = 4

[variants]
has_depth = "bool"
*/
// Averages the picture's emission over each cell of the grid. No other pass on the grid reads the picture.
//
// A thread takes one cell, and visits every pixel column that the cell crosses (or row, if it is
// steep). So no thin occluder slips between taps, and each tap needs two texels rather than four.

layout(local_size_x = LINES, local_size_y = CELLS) in;

#include "rays_emission.glsl"
#include "rays_grid.glsl"

// Only the lead-in cells of a distant light cross more columns than this, and their taps skip columns.
const float MAX_TAPS = 128.0;

// A cell, with x along the axis on which it crosses most pixels, and pixels' centres at whole numbers.
struct Segment {
    bool steep;  // whether that axis is the picture's y
    vec2 last;   // the picture's last pixel
    vec2 start;  // the end with the lesser x
    float width;
    float slope;
};

Segment segment_between(vec2 a, vec2 b) {
    const float MIN_WIDTH = 1.0 / 256.0;
    vec2 last = p.source_size - 1.0;
    vec2 crossed = abs(clamp(b, vec2(0.0), last) - clamp(a, vec2(0.0), last));
    bool steep = crossed.y > crossed.x;
    if (steep) {
        a = a.yx;
        b = b.yx;
        last = last.yx;
    }
    vec2 span = b.x < a.x ? a - b : b - a;
    float width = max(span.x, MIN_WIDTH);
    return Segment(steep, last, b.x < a.x ? b : a, width, span.y / width);
}

// How a tap reads the picture.
const int BY_FILTER = 0;
const int BY_TEXELS = 1;
const int WITH_CARE = 2;

vec3 emission_at(ivec2 index, int how) {
    vec4 color = fetch(source, index);
    return emission(how == WITH_CARE ? finite(color) : color, p.threshold);
}

vec3 tap_texels(Segment segment, vec2 at, int how) {
    float y = clamp(at.y, 0.0, segment.last.y);
    ivec2 above = ivec2(at.x, y);
    ivec2 below = ivec2(above.x, min(above.y + 1, int(segment.last.y)));
    vec2 weights = vec2(1.0, 0.0) + vec2(-1.0, 1.0) * (y - float(above.y));
    if (segment.steep) {
        above = above.yx;
        below = below.yx;
    }
    bvec2 lit = bvec2(emits(depth, above, HAS_DEPTH != 0, p.far_depth), emits(depth, below, HAS_DEPTH != 0, p.far_depth));
    // This pass is bound by the texture unit, so colour is not fetched where geometry hides both texels.
    [[dont_flatten]] if (!any(lit)) return vec3(0.0);
    return mat2x3(emission_at(above, how), emission_at(below, how)) * mix(vec2(0.0), weights, lit);
}

// Unlike `max`, this floor at 0 lets NaN and infinity through for the caller to notice.
vec3 tap_filter(Segment segment, vec2 at) {
    vec3 color = sample_clamped(source, (segment.steep ? at.yx : at) + 0.5, p.source_size).rgb;
    return 0.5 * (color + abs(color));
}

// The integral of clamp(x, 0, 1).
float ramp_integral(float x) {
    float ramp = clamp(x, 0.0, 1.0);
    return ramp * (x - 0.5 * ramp);
}

// Returns the mean emission along a cell. Each pixel column is weighted by the integral of its bilinear
// tent over the cell, so its weights in all cells sum to exactly 1, however the cells cut it. Anything less
// exact draws spokes behind a bright sun. The first and last columns also stand for whatever lies outside
// the picture.
vec3 mean_over(Segment segment, int how) {
    float column = floor(clamp(segment.start.x, 0.0, segment.last.x));
    float columns = ceil(clamp(segment.start.x + segment.width, 0.0, segment.last.x)) - column + 1.0;
    float stride = ceil(columns / MAX_TAPS);
    float before = 0.0;
    vec3 sum = vec3(0.0);
    for (int left = int((columns - 0.5) / stride) + 1; left > 0; left--, column += stride) {
        float next = column + stride - segment.start.x;
        float covered = ramp_integral(next) - ramp_integral(next - segment.width);
        float so_far = left > 1 ? covered : segment.width;
        vec2 at = vec2(column, segment.start.y + 0.5 * segment.slope * (before + so_far));
        sum += (so_far - before) * (how == BY_FILTER ? tap_filter(segment, at) : tap_texels(segment, at, how));
        before = so_far;
    }
    return sum / segment.width;
}

void main() {
    // Groups start in order along the lines, so outer cells, which wait for memory, run beside
    // inner ones, which find their pixels in the cache.
    uvec2 id = gl_WorkGroupID.yx * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy;
    Line line = nth_line(p.lines, id.x);
    int cell = int(id.y);
    vec2 origin = line.edge < 2 ? p.origin : p.origin.yx;
    vec2 exit = vec2(float(line.edge & 1) - origin.x, offset_of_line(line.along, edge_span(origin.y)));
    vec2 ray = (line.edge < 2 ? exit : exit.yx) * (p.reach * p.source_size);
    vec2 light = p.origin * p.source_size - 0.5;
    Nodes nodes = unpack_nodes(p.nodes);
    float inner = root_of_node(nodes, cell), outer = root_of_node(nodes, cell + 1);
    Segment segment = segment_between(light + inner * inner * ray, light + outer * outer * ray);

    // Where every pixel emits its own colour, the texture unit can do the filtering.
    bool by_filter = HAS_DEPTH == 0 && p.threshold == 0.0;
    vec4 mean = vec4(by_filter ? mean_over(segment, BY_FILTER) : mean_over(segment, BY_TEXELS), 0.0);
    if (!surely_within(mean, MAX_FLOAT)) mean.rgb = mean_over(segment, WITH_CARE);
    imageStore(means, ivec2(line.index, line.edge * p.cells + cell), storable(mean));
}
