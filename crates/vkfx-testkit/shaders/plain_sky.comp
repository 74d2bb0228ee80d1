/* vkfx
outputs = ["target"]

[data]
horizon = "float"
roll = "vec2"  # its cosine and sine
band_height = "float"
colors = "vec4[2]"  # at the horizon and the zenith, in sRGB
*/
// The formula of a flat stipple-sky as it is written: one pixel a thread, and nothing to read.

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec2 offset = vec2(index) + 0.5 - vec2(0.5, p.horizon) * vec2(output_size());
    float band = floor((offset.x * p.roll.y - offset.y * p.roll.x) / p.band_height);
    vec3 sky = mix(p.colors[0].rgb, p.colors[1].rgb, min(1.0, band / 12.8));
    if (((index.x + index.y) & 1) == 1) sky *= min(1.0, 0.5 + 0.5 * band / 5.0);
    imageStore(target, index, round_to_half(vec4(band < 0.0 ? vec3(0.0) : srgb_to_linear(sky), 1.0)));
}
