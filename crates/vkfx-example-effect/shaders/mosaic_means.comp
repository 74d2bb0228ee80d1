/* vkfx
images = ["source"]
outputs = ["means"]

[data]
side = "int"
size = "ivec2"
*/
// One thread a tile. Tiles at the far edges may be cut short.

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(tile, output_size())) return;
    ivec2 first = tile * p.side, extent = min(p.size - first, p.side);
    vec4 sum = vec4(0.0);
    for (int y = 0; y < extent.y; y++) {
        for (int x = 0; x < extent.x; x++) sum += finite(fetch(source, first + ivec2(x, y)));
    }
    imageStore(means, tile, storable(sum / float(extent.x * extent.y)));
}
