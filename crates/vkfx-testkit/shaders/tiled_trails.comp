/* vkfx
images = ["source", "tiles", "segments"]
outputs = ["target"]

[data]
reach = "float"      # half the stroke's width, and half a pixel
colors = "vec4[2]"   # of the head and the tail, in sRGB
trails = "List"      # for each curve, its head and its span, in laps
*/
// The usual way to stroke curves in a compute shader. A group is a tile, which has a list of the
// segments whose boxes touch it, and each pixel finds its nearest point on each curve in the list.

layout(local_size_x = 16, local_size_y = 8) in;

vec4 segment_texel(int index) { return fetch(segments, ivec2(index & 4095, index >> 12)); }

vec4 over(vec4 under, int curve, float t, float squared_distance) {
    if (squared_distance >= p.reach * p.reach) return under;
    float age = fract(list_at(p.trails, 2 * curve) - t) / list_at(p.trails, 2 * curve + 1);
    if (age > 1.0) return under;
    float alpha = (1.0 - 0.99 * age) * min(p.reach - sqrt(squared_distance), 1.0);
    return working_color(vec4(mix(p.colors[0], p.colors[1], age).rgb, alpha)) + (1.0 - alpha) * under;
}

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(index, output_size())) return;
    vec4 color = fetch(source, index);
    ivec2 range = ivec2(fetch(tiles, ivec2(gl_WorkGroupID.xy)).xy);
    float curve = 0.0, nearest = MAX_FLOAT, t = 0.0;
    for (int i = range.x; i < range.y; i += 2) {
        vec4 line = segment_texel(i);       // its start, and from there to its end
        vec4 about = segment_texel(i + 1);  // t at both ends, 1 / length², the curve
        if (about.w != curve) {
            color = over(color, int(curve), t, nearest);
            curve = about.w;
            nearest = MAX_FLOAT;
        }
        vec2 offset = vec2(index) + 0.5 - line.xy;
        float share = clamp(dot(offset, line.zw) * about.z, 0.0, 1.0);
        offset -= share * line.zw;
        if (dot(offset, offset) < nearest) {
            nearest = dot(offset, offset);
            t = mix(about.x, about.y, share);
        }
    }
    imageStore(target, index, round_to_half(over(color, int(curve), t, nearest)));
}
