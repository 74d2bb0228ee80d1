/* vkfx
images = ["source"]
outputs = ["target"]

[data]
light = "vec2"
density = "float"
decay = "float"
threshold = "float"
gain = "float"
added = "bool"
*/
// The usual light rays: a hundred taps from each pixel towards the light.

layout(local_size_x = 16, local_size_y = 8) in;

const int TAPS = 100;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec2 position = vec2(index) + 0.5;
    vec2 step = (p.light * vec2(output_size()) - position) * (p.density / float(TAPS));
    vec3 sum = vec3(0.0);
    float weight = p.gain;
    for (int i = 0; i < TAPS; i++) {
        position += step;
        sum += weight * max(textureLod(source, position, 0.0).rgb - p.threshold, 0.0);
        weight *= p.decay;
    }
    if (p.added) sum += fetch(source, index).rgb;
    imageStore(target, index, round_to_half(vec4(sum, 1.0)));
}
