/* vkfx
images = ["source", "light"]
outputs = ["target"]
*/
// The last pass of the usual glow.

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec4 sum = fetch(source, index) + added_light(fetch(light, index).rgb);
    imageStore(target, index, round_to_half(vec4(sum.rgb, min(sum.a, 1.0))));
}
