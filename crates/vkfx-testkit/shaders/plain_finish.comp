/* vkfx
images = ["source"]
outputs = ["target"]
*/
// Tone mapping, a vignette, grain and encoding in one pass, each in its cheapest form.

#include "include/hash.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec3 rgb = fetch(source, index).rgb;
    vec2 outwards = vec2(index) / vec2(output_size()) - 0.5;
    float noise = float(integer_hash(uint(index.x + (index.y << 16)))) / 4294967296.0;
    rgb /= 1.0 + rgb;
    rgb *= 1.0 - dot(outwards, outwards);
    rgb = linear_to_srgb(rgb * (0.95 + 0.1 * noise));
    imageStore(target, index, vec4(rgb, 1.0));
}
