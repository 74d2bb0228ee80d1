/* vkfx
about = "Fills square tiles with their mean colour."
custom = true
fused = true
images = ["means"]

[params]
side = { type = "int", default = 16, range = [1, 64], about = "A tile's side, in pixels." }
*/

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    emit(index, fetch(means, min(index, output_size() - 1) / p.side));
}
