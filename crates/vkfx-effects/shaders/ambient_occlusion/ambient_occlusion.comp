/* vkfx
about = "Darkens creases and the places where objects meet, by the share of ambient light that nearby surfaces block. Needs depth and a camera, and uses normals if the picture has them. It belongs before `fog` and `tonemap`."
custom = true
fused = true
images = ["source", "depth", "denoised"]
loads = { source = 1, input = 1 }
tile = [32, 16]

[params]
radius = { type = "float", default = 0.5, range = [0, 1e9], about = "How far away a surface still blocks light, in world units. On screen it is held to half the picture's longer side." }
strength = { type = "float", default = 1, range = [0, 16], about = "The power to which the visibility is raised. At 1, white becomes the cosine-weighted share of directions that are free." }
show = { type = "choice", choices = ["picture", "visibility"], default = "picture", about = "The darkened picture, or the visibility alone as opaque grey, for a host's own lighting." }

[data]
far_depth = "float"
scales = "vec4"
cells = "ivec2"
shows_visibility = "Rare"
*/
// The last pass: enlarges the occlusion according to each pixel's own depth, and applies it.
//
// The whole effect costs nearly five copies of the picture. Half of that is the arithmetic of `ao_trace.comp`, and
// with fewer taps the shadows of slanted walls fade.
//
// A thread enlarges the 2 × 2 pixels of one cell, since they share four taps of the grid. Storing pixels in that
// order would double the pass's time, so the visibility goes through shared memory to the thread that stores it.

layout(local_size_x = TILE_WIDTH / 2, local_size_y = TILE_HEIGHT / 2) in;
const uint COLUMN_HEIGHT = 8;

#include "ao_grid.glsl"
#include "include/finite.glsl"
#include "include/four_pixels.glsl"
#include "include/straight.glsl"

// Distances along the line of sight, in widths of a cell. Cells that are closer to a pixel than the first have
// equal weights. A pixel that is further than the second from its cells lies on something that the grid missed,
// such as a wire, and does not take their occlusion.
const float SAME_SURFACE = 0.5, OTHER_SURFACE = 7.0;

// The padding spreads a column of threads over the memory banks.
shared float visibilities[TILE_HEIGHT][TILE_WIDTH + 4];

// The occlusion of one of a cell's pixels, from the one, two or four cells that it lies between. Pixels and cells
// are both numbered by their column plus twice their row.
float enlarged(vec2 corners[PIXELS], int pixel, float nearness) {
    if (pixel == 0) return corners[0].y;
    float to_widths = 1.0 / ao_cell_depth(p.scales, nearness);
    // On a plane, opposite cells are equally far from the pixel, so the weights are symmetric and the mean gap is 0.
    vec3 sum = vec3(0.0);
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        if ((i & ~pixel) != 0) continue;
        float gap = clamp((corners[i].x - nearness) * to_widths, -MAX_HALF, MAX_HALF);
        sum += vec3(corners[i].y, gap, 1.0) / (SAME_SURFACE * SAME_SURFACE + gap * gap);
    }
    return sum.x / sum.z * clamp(2.0 - abs(sum.y / sum.z) / OTHER_SURFACE, 0.0, 1.0);
}

vec4 shaded(vec4 color, float visibility) {
    // The visibility is data for a host, and so is the same number in either working space.
    if (p.shows_visibility) return vec4(vec3(visibility), 1.0);
    return visibility < 1.0 ? with_light(color, visibility * light_of(color)) : color;
}

void main() {
    ivec2 local = in_tile(0), cell = tile_corner() / 2 + local, last = output_size() - 1;
    mat4 colors;
    vec2 corners[PIXELS];
    float nearnesses[PIXELS];
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        ivec2 offset = ivec2(i & 1, i >> 1);
        colors[i] = p.shows_visibility ? vec4(0.0) : fetch(source, min(pixel_index(i), last));
        corners[i] = fetch(denoised, min(cell + offset, p.cells - 1)).xy;
        nearnesses[i] = i == 0 ? corners[0].x : ao_nearness(depth, min(2 * cell + offset, last), p.far_depth);
    }
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        float visibility = max(1.0 - enlarged(corners, i, nearnesses[i]), 1e-6);
        visibilities[2 * local.y + (i >> 1)][2 * local.x + (i & 1)] = nearnesses[i] > 0.0 ? pow(visibility, p.strength) : 1.0;
    }
    barrier();

    make_finite(colors, 0.0);
    [[unroll]] for (int i = 0; i < emit_count(PIXELS); i++) {
        float visibility = visibilities[in_tile(i).y][in_tile(i).x];
        vec4 color = loaded(colors[i], min(pixel_index(i), last), output_size());
        emit(pixel_index(i), shaded(color, visibility));
    }
}
