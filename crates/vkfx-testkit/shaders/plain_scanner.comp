/* vkfx
images = ["source", "depth"]
outputs = ["target"]

[data]
camera = "Camera"
shell = "vec4"  # its origin and radius
width = "float"
color = "vec4"
*/
// The formula of scanner-pulse as it is written: one pixel a thread, with hard edges.

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec4 under = fetch(source, index);
    float z = fetch(depth, index).r;
    vec3 world = world_position(p.camera, (vec2(index) + 0.5) / vec2(output_size()), z);
    float behind = p.shell.w - distance(world, p.shell.xyz);
    bool lit = !is_background(p.camera, z) && behind > 0.0 && behind < p.width;
    vec4 layer = p.color * (lit ? 1.0 - behind / p.width : 0.0);
    imageStore(target, index, round_to_half(layer + (1.0 - layer.a) * under));
}
