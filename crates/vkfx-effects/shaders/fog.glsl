/* vkfx
about = "Fades what is far away into fog, which thins out with height. Needs depth and a camera."
custom = true
images = ["depth"]
cost = 90

[params]
density = { type = "float", default = 0.015, range = [0, 1000], about = "How much light the fog takes in one world unit. After a distance d, exp(-density × d) is left." }
color = { type = "color", default = "#8590a8", about = "The colour of the fog. Its alpha is the most that the fog hides." }
start = { type = "float", default = 0, range = [0, 1e9], about = "The distance from the camera at which the fog starts." }
falloff = { type = "float", default = 0.15, range = [0, 1000], about = "Thins the fog by exp(-falloff) for each unit along the world's up axis, so that the sky stays clear. At 0 it is the same everywhere." }
height = { type = "float", default = 0, range = [-1e9, 1e9], about = "The height at which the fog has its `density`." }
background = { type = "float", default = 1, range = [0, 1], about = "How much of the fog shows over the background, which counts as infinitely far." }

[data]
to_nearness = "vec3"  # xy: scale and offset from depth to nearness (0 on the background); z: its upper limit
to_ray = "mat4"       # from (x, y, nearness, 1) to the vector from the camera to the surface
eye_height = "vec3"   # from (x, y, 1) to the height of the view ray's origin above `height`
*/

// The mean of exp(-falloff · y) between two heights.
float fog_thickness(float falloff, float from, float to) {
    float lowest = exp(min(-falloff * min(from, to), 40.0)), rise = falloff * abs(to - from);
    return lowest * (rise > 0.01 ? (1.0 - exp(-rise)) / rise : 1.0 - 0.5 * rise);
}

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D depth) {
    const float infinitely_far = 1e12;
    float nearness = clamp(fetch_depth(depth, pixel.index) * p.to_nearness.x + p.to_nearness.y, 0.0, p.to_nearness.z);
    vec4 ray = p.to_ray * vec4(pixel.position, nearness, 1.0);
    float ray_length = length(ray.xyz);
    float away = nearness > 0.0 ? min(ray_length / max(ray.w, 1e-30), infinitely_far) : infinitely_far;

    float through = max(away - p.start, 0.0);
    [[dont_flatten]] if (p.falloff > 0.0) {
        float eye = dot(p.eye_height, vec3(pixel.position, 1.0)), climb = ray.y / max(ray_length, 1e-30);
        through *= fog_thickness(p.falloff, eye + climb * p.start, eye + climb * away);
    }
    float hidden = (1.0 - exp(-p.density * through)) * (nearness > 0.0 ? 1.0 : p.background);
    // The fog lies only on what the picture covers.
    return vec4(color.rgb * (1.0 - hidden * p.color.a) + hidden * color.a * p.color.rgb, color.a);
}
