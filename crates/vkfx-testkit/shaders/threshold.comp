/* vkfx
images = ["source"]
outputs = ["target"]

[data]
threshold = "float"
*/
// The first pass of the usual glow.

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec4 color = fetch(source, index);
    imageStore(target, index, color.r + color.g + color.b < 3.0 * p.threshold ? vec4(0.0) : color);
}
