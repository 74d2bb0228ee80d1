// Taps along one of many parallel lines. The including kernel declares `source`, `source_size`, `edge`, `steep` and
// `slope`.

#include "blur/edge_taps.glsl"

// The picture where a line crosses four columns, from `first` on.
mat4 sample_line(int line, int first, out vec4 coverage) {
    vec4 x = float(first) + vec4(0.0, 1.0, 2.0, 3.0), y = float(line) + p.slope * x;
    return sample_four_with_edge(source, (p.steep ? y : x) + 0.5, (p.steep ? x : y) + 0.5, p.source_size, p.edge, coverage);
}
