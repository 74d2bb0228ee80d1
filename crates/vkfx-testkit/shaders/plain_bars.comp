/* vkfx
images = ["source"]
outputs = ["target"]

[data]
bars = "float"
radii = "vec4"   # the inner radius, the least and greatest length, and the pulse's strength
phases = "vec2"  # of the rotation and of the pulse
gap = "float"
seed = "int"
color = "vec4"
*/
// The formula of radial-bars as it is written: one pixel a thread, with hard edges.

#include "include/hash.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec4 under = fetch(source, index);
    vec2 size = vec2(output_size());
    vec2 z = (vec2(index) + 0.5 - 0.5 * size) / min(size.x, size.y);
    float sector = p.bars * fract((atan(z.y, z.x) + p.phases.x) / TAU);
    float height = seeded_random(p.seed, int(sector));
    float tip = mix(p.radii.y, p.radii.z, height) + p.radii.w * sin(TAU * height + p.phases.y);
    bool covered = abs(fract(sector) - 0.5) <= 0.5 - 0.5 * p.gap && length(z) > p.radii.x && length(z) < tip;
    imageStore(target, index, round_to_half(covered ? p.color + (1.0 - p.color.a) * under : under));
}
