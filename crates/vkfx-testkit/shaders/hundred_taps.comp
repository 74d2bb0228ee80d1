/* vkfx
images = ["source"]
outputs = ["target"]

[data]
light = "vec2"
density = "float"
decay = "float"
threshold = "float"
gain = "float"
taps = "int"
*/
// The usual light rays: a hundred steps from each pixel towards the light, of which the first `taps` count.

layout(local_size_x = 16, local_size_y = 8) in;

const float STEPS = 100.0;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec2 position = vec2(index) + 0.5;
    vec2 step = (p.light * vec2(output_size()) - position) * (p.density / STEPS);
    vec3 sum = vec3(0.0);
    float weight = p.gain;
    for (int i = 0; i < p.taps; i++) {
        position += step;
        sum += weight * max(textureLod(source, position, 0.0).rgb - p.threshold, 0.0);
        weight *= p.decay;
    }
    imageStore(target, index, round_to_half(vec4(sum, 1.0)));
}
