/* vkfx
images = ["turned"]

[params]
gap = { type = "length", default = "100%" }
way = { type = "choice", choices = ["a", "b"], default = "b" }
table = { type = "list", default = [0] }
other = { type = "picture" }

[data]
time = "float"

[passes]
turned = { images = ["source"], format = "full" }
*/
// The source of stored.vkfx, which has a kernel and a step.

#ifdef PASS_TURNED
layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    emit(index, fetch(source, max(output_size() - 1 - index, 0)));
}
#endif

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D other, sampler2D turned) {
    float blue = list_at(p.table, 1) * fetch(turned, pixel.index).b;
    return vec4(blue, p.gap + float(p.way), p.time, float(linear_space()));
}
