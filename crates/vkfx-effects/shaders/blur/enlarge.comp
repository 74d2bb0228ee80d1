/* vkfx
fused = true
images = ["source"]
tile = [16, 32]
loads = { input = 1 }

[data]
scale = "vec2"  # a position in the output lies at `position * scale + offset` in the source
offset = "vec2"

[variants]
full_precision = "precision"
*/
// Upsamples a grid with a cubic B-spline. The source must extend two cells beyond the output's borders.
//
// Four bilinear taps per pixel would cost more than storing the pixel. Instead, the workgroup filters each
// source row horizontally once, into shared memory, and each pixel blends four of those rows. The tile is
// tall, so that few rows are filtered twice, and narrow, so that many workgroups fit at once.

layout(local_size_x = TILE_WIDTH / 2, local_size_y = TILE_HEIGHT / 2) in;
const uint COLUMN_HEIGHT = 1;

#include "include/finite.glsl"
#include "include/four_pixels.glsl"
#include "include/spline.glsl"

// A grid has at most a little over half as many rows as the picture, unless the picture is shorter than a
// tile, so this many are enough. Any more shared memory would be taken from the texture cache.
const int SOURCE_ROWS = 22;
const int TILE_PIXELS = TILE.x * SOURCE_ROWS;
// A pass that encodes its output is bound by arithmetic, and gains more by not unpacking half floats.
const int TILE_WORDS = VKFX_HALF_OUTPUT ? 1 + FULL_PRECISION : 2;

#include "tile.glsl"

void main() {
    ivec2 corner = tile_corner();
    mat4 under;
    [[unroll]] for (int i = 0; i < PIXELS; i++) under[i] = fetch_input(pixel_index(i));

    // The tile's first row of pixels lies `start` of the way from its second source row to its third.
    vec2 position = (vec2(corner) + 0.5) * p.scale + p.offset;
    float second_row = floor(position.y - 0.5) + 0.5;
    float start = position.y - second_row;
    int last_row = min(TILE.y, output_size().y - corner.y) - 1;
    int rows = min(int(start + float(last_row) * p.scale.y) + 4, SOURCE_ROWS);

    const uint THREADS = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
    uint column = gl_LocalInvocationIndex % TILE.x;
    SplineTaps across = spline_taps(position.x + float(column) * p.scale.x);
    for (uint at = gl_LocalInvocationIndex; at < rows * TILE.x; at += THREADS) {
        tile_store(int(at), sample_spline_row(source, across, second_row - 1.0 + float(at / TILE.x)));
    }
    barrier();

    make_finite(under, 0.0);
    [[unroll]] for (int i = 0; i < emit_count(PIXELS); i++) {
        ivec2 local = in_tile(i);
        float down = start + float(min(local.y, last_row)) * p.scale.y;
        int first = int(down) * TILE.x + local.x;
        mat4 cells = mat4(tile_load(first), tile_load(first + TILE.x),
                          tile_load(first + 2 * TILE.x), tile_load(first + 3 * TILE.x));
        emit(corner + local, cells * spline_weights(fract(down)), loaded_input(under[i], corner + local));
    }
}
