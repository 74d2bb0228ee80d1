// What the passes of the baseline blurs share. Each has a `source`, a `target` and an optional `base`, and
// supplies `filtered`. A glow's or the rays' last pass adds its result to `base`, which saves a pass.

layout(local_size_x = 16, local_size_y = 8) in;

#include "include/columns.glsl"

// The result at a position in the source's pixels.
vec4 filtered(vec2 centre);

// Mirrored once, which is enough for taps that reach less far than the picture is wide.
vec4 tap(vec2 position) {
    vec2 size = p.source_size;
    return sample_clamped(source, size - abs(size - abs(position)), size);
}

void main() {
    ivec2 index = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) + place_in_columns(4u);
    if (!is_inside(index, output_size())) return;
    vec4 color = filtered((vec2(index) + 0.5) * p.scale);
    if (ADDED == 1) {
        color = fetch(base, index) + added_light(color.rgb);
        color.a = min(color.a, 1.0);
    }
    imageStore(target, index, round_to_half(color));
}
