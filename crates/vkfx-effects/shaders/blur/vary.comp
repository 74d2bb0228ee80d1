/* vkfx
fused = true
images = ["source", "map", "first?", "second?", "atlas?"]

[data]
map_size = "vec2"
edge = "int"
sigma = "float"
least = "float"            # the sigma of level 0; narrower Gaussians are computed from `source`
levels_per_octave = "float"
last_level = "float"
is_reduced = "bool"        # if false, there are just two levels, both at full size
places = "List"            # for each level, the scale and offset from a pixel position to its image
*/
// A Gaussian whose sigma a map scales for each pixel.
//
// A wide Gaussian is interpolated from the two nearest of several precomputed blurs, or levels. The
// effect takes several times as long as a plain blur, because it makes up to eight levels and looks up two. A
// narrow Gaussian would need levels at full size, so the pixels that have one filter the source directly, with
// up to 36 taps.

layout(local_size_x = 16, local_size_y = 8) in;

#include "include/columns.glsl"
#include "include/spline.glsl"

// Where the Gaussian is truncated, in sigmas from the centre, unless MAX_PAIRS cuts it shorter.
const float REACH = 3.39;
const int MAX_PAIRS = 3;
// Below this, every tap but the centre is under 1e-5.
const float MIN_SIGMA = 0.2;

// Samples the source. With `care`, it applies the edge mode outside the borders, and returns a finite colour.
vec4 sample_source(vec2 position, bool care) {
    if (!care) return sample_inside(source, position);
    vec2 size = vec2(output_size());
    vec2 coverage = vec2(1.0);
    [[dont_flatten]] if (min(position, size - position) != max(min(position, size - position), 0.5)) {
        if (p.edge == BLUR_EDGE_MIRROR) position = size - abs(mod(position, 2.0 * size) - size);
        if (p.edge == BLUR_EDGE_TRANSPARENT) coverage = clamp(min(position, size - position) + 0.5, 0.0, 1.0);
    }
    return coverage.x * coverage.y * sample_finite(source, position, size);
}

// Texels 0 and 1, 2 and 3, and 4 and 5 from the centre each share a linear tap, on both sides.
vec4 narrow_gaussian(vec2 centre, float sigma, bool care) {
    float fall = -0.5 / (sigma * sigma);
    vec3 outer = exp(fall * vec3(1.0, 9.0, 25.0));
    vec3 weights = vec3(0.5, exp(fall * vec2(4.0, 16.0))) + outer;
    vec3 offsets = vec3(0.0, 2.0, 4.0) + outer / max(weights, 1e-30);
    int pairs = min(int(0.5 * (REACH * sigma + 0.5)) + 1, MAX_PAIRS);

    vec4 sum = vec4(0.0);
    float total = 0.0;
    [[dont_unroll]] for (int y = 0; y < pairs; y++) {
        [[dont_unroll]] for (int x = 0; x < pairs; x++) {
            vec2 offset = vec2(offsets[x], offsets[y]);
            vec2 turned = vec2(offset.x, -offset.y);
            sum += weights[x] * weights[y] * (sample_source(centre + offset, care) + sample_source(centre - offset, care)
                                            + sample_source(centre + turned, care) + sample_source(centre - turned, care));
            total += 4.0 * weights[x] * weights[y];
        }
    }
    return sum / total;
}

// Taps that need no care have no branch between them, so four are in flight at once.
vec4 narrow_gaussian(vec2 centre, float sigma) {
    vec2 to_border = min(centre, vec2(output_size()) - centre);
    [[dont_flatten]] if (min(to_border.x, to_border.y) > 2.0 * MAX_PAIRS) {
        vec4 color = narrow_gaussian(centre, sigma, false);
        if (surely_within(color, MAX_FLOAT)) return color;
    }
    return narrow_gaussian(centre, sigma, true);
}

vec2 in_level(int level, vec2 position) {
    vec4 place;
    [[unroll]] for (int i = 0; i < 4; i++) place[i] = list_at(p.places, 4 * level + i);
    return position * place.xy + place.zw;
}

vec4 wide_gaussian(vec2 centre, float sigma) {
    float level = clamp(log2(sigma / p.least) * p.levels_per_octave, 0.0, p.last_level);
    [[dont_flatten]] if (!p.is_reduced) return mix(fetch(first, ivec2(centre)), fetch(second, ivec2(centre)), level);
    int lower = min(int(level), int(p.last_level) - 1);
    vec2 sharper = in_level(lower, centre), softer = in_level(lower + 1, centre);
    float share = level - float(lower);
    [[dont_flatten]] if (lower == 0) return mix(sample_spline(first, sharper), sample_spline(second, softer), share);
    [[dont_flatten]] if (lower == 1) return mix(sample_spline(second, sharper), sample_spline(atlas, softer), share);
    return mix(sample_spline(atlas, sharper), sample_spline(atlas, softer), share);
}

void main() {
    ivec2 index = index_by_columns();
    ivec2 pixel = min(index, output_size() - 1);
    vec2 centre = vec2(pixel) + 0.5;
    float sigma = p.sigma * map_value(map, centre / vec2(output_size()), p.map_size);

    vec4 color;
    [[dont_flatten]] if (sigma >= p.least) color = wide_gaussian(centre, sigma);
    else if (sigma >= MIN_SIGMA) color = narrow_gaussian(centre, sigma);
    else color = finite(fetch(source, pixel));
    emit(index, color);
}
