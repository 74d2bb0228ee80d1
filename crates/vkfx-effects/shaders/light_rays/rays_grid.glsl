// The epipolar grid, on which `fast` works.
//
// *Lines* run from the light to points along each edge by which rays leave the picture.
// *Rings* are the picture's border scaled about the light, from 0 at the light to 1. Some rings are
// *nodes*, and cut every line into the same *cells*.
//
// In an image a line is a column. The left, right, top and bottom edges each have a band of rows,
// one row a cell. Columns past an edge's last line are never written.

struct Line {
    int edge;
    int index;
    float along;  // from 0 for the edge's first line to 1 for its last
};

// The kernels number the lines of all four edges consecutively. `lines` holds each edge's count.
Line nth_line(vec4 lines, uint number) {
    vec3 starts = vec3(lines.x, lines.x + lines.y, lines.x + lines.y + lines.z);
    vec3 passed = step(starts, vec3(number));
    float index = float(number) - dot(passed, lines.xyz);
    float count = lines.x + dot(passed, lines.yzw - lines.xyz);
    return Line(int(passed.x + passed.y + passed.z), int(index), index / (count - 1.0));
}

// Lines are denser where they are horizontal or vertical, because there they run along horizons and posts,
// which cast the sharpest rays. They are evenly spaced in `bunched(offset)`, where the offset is measured
// along the edge, from the light.
const float BUNCH_GAIN = 0.05;
const float BUNCH_WIDTH = 0.012;

float bunched(float offset) { return offset + BUNCH_GAIN * offset / (abs(offset) + BUNCH_WIDTH); }

float unbunched(float value) {
    float excess = abs(value) - (BUNCH_GAIN + BUNCH_WIDTH);
    return 0.5 * sign(value) * (excess + sqrt(excess * excess + 4.0 * BUNCH_WIDTH * abs(value)));
}

// Returns the start of an edge in `bunched` coordinates, and one over its length in them. `light` is the
// light's coordinate along that edge.
vec2 edge_span(float light) {
    return vec2(bunched(-light), 1.0 / (bunched(1.0 - light) - bunched(-light)));
}

float offset_of_line(float along, vec2 span) { return unbunched(span.x + along / span.y); }

float line_at_offset(float offset, vec2 span) { return (bunched(offset) - span.x) * span.y; }

// Nodes are evenly spaced in the square root of the ring (its *root*), since rays are shortest near the
// light. If the light is outside the picture, a few *lead-in* cells lie before the picture starts, and
// widen quickly towards the light.
struct Nodes {
    float lead_in;  // the node at which the picture starts
    float root;     // that node's root
    float step;     // the difference between the roots of successive nodes inside the picture
    float bend;     // how fast that step grows in the lead-in
};

Nodes unpack_nodes(vec4 nodes) { return Nodes(nodes.x, nodes.y, nodes.z, nodes.w); }

// Returns the square root of a node's ring. It is never 0, so its logarithm is finite.
float root_of_node(Nodes nodes, int node) {
    float i = float(node) - nodes.lead_in;
    return max(nodes.root + i * (nodes.step - nodes.bend * min(i, 0.0)), 1e-10);
}

int cell_of_root(Nodes nodes, float root) {
    float beyond = root - nodes.root;
    float step = sqrt(nodes.step * nodes.step - 4.0 * nodes.bend * min(beyond, 0.0));
    return int(floor(nodes.lead_in + 2.0 * beyond / (nodes.step + step)));
}

// Where to sample a swept grid, whose rows hold the value at the outer node of each cell.
vec2 grid_position(float edge, float lines, float along, float cells, float node) {
    // Even at weight 0, a texel that was never written could bring NaN into the filter.
    const float MARGIN = 1.0 / 64.0;
    float line = clamp(along, 0.0, 1.0) * (lines - (1.0 + MARGIN));
    return vec2(line + 0.5, edge * cells + clamp(node, 1.0, cells - MARGIN) - 0.5);
}
